package pluginhost

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// openExtractor starts this program as an extractor, which takes batches if its name is "batching".
func openExtractor(t testing.TB, name string, timeout time.Duration) *Slot {
	self, err := os.Executable()
	check(t, err)
	spec := Spec{Kind: furrowv1.PluginKind_PLUGIN_KIND_EXTRACTOR, Path: filepath.Join(t.TempDir(), name)}
	check(t, os.Symlink(self, spec.Path))
	h, err := New(Config{CallTimeout: timeout}, slog.New(slog.DiscardHandler))
	check(t, err)
	s, err := h.Open(t.Context(), spec)
	check(t, err)
	t.Cleanup(s.Close)
	return s
}

// extract fails unless the plugin has seen that very document.
func extract(ctx context.Context, s *Slot, order string, html []byte) error {
	return s.Call(ctx, func(ctx context.Context, p *Process) error {
		reply, err := p.Extractor.Extract(ctx, &pluginv1.ExtractRequest{Url: order, Html: html})
		if err == nil && reply.GetPage().GetText() != checksum(html) {
			return fmt.Errorf("another document came in place of one of %d bytes", len(html))
		}
		return err
	})
}

// inOneBatch has pages meet while the plugin is busy with another, and gives each one's error.
func inOneBatch(t *testing.T, s *Slot, orders ...string) []error {
	var calls errgroup.Group
	busy, errs := newBarrier(t), make([]error, len(orders))
	calls.Go(func() error { return extract(t.Context(), s, busy.order(), nil) })
	first := busy.arrival()
	for i, order := range orders {
		calls.Go(func() error {
			errs[i] = extract(t.Context(), s, order, []byte(order))
			return nil
		})
	}
	b := &s.Process().Extractor.(*batchingExtractor).batcher
	for joined := 0; joined < len(orders); time.Sleep(time.Millisecond) {
		b.mu.Lock()
		if b.open != nil {
			joined = len(b.open.requests)
		}
		b.mu.Unlock()
	}
	check(t, first.Close())
	check(t, calls.Wait())
	return errs
}

func TestAFailureInABatchIsBlamedOnOnePage(t *testing.T) {
	t.Parallel()
	for order, want := range map[string]string{"refuse": "refused as asked", "crash": "crashed on this page 3 times"} {
		errs := inOneBatch(t, openExtractor(t, "batching", time.Minute), "a", order, "b")
		check(t, errs[0])
		wantError(t, errs[1], ErrPage, want)
		check(t, errs[2])
	}
}

func TestAHangInABatchIsBlamedOnOnePage(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for three time limits")
	}
	t.Parallel()
	errs := inOneBatch(t, openExtractor(t, "batching", 1500*time.Millisecond), "a", newBarrier(t).order(), "b")
	check(t, errs[0])
	wantError(t, errs[1], ErrPage, "on this page 3 times")
	check(t, errs[2])
}

func TestEachPageOfABatchGetsItsOwnAnswerWhateverItsSize(t *testing.T) {
	t.Parallel()
	s := openExtractor(t, "batching", time.Minute)
	sizes := []int{0, 1, 5000, pluginv1.PagesBytes / 2, pluginv1.PagesBytes, pluginv1.PagesBytes + 1}
	var calls errgroup.Group
	for i := range 3 * MaxBatch {
		size := 100 + i
		if i%8 == 0 {
			size = sizes[i/8]
		}
		calls.Go(func() error { return extract(t.Context(), s, "", bytes.Repeat([]byte{byte(i)}, size)) })
	}
	check(t, calls.Wait())
}

func TestACallThatIsGivenUpKeepsItsDocument(t *testing.T) {
	t.Parallel()
	s, b := openExtractor(t, "batching", time.Minute), newBarrier(t)
	p := s.Process()
	if p.pages == nil {
		t.Skip("this system has no shared pages")
	}
	ctx, cancel := context.WithCancel(t.Context())
	abandoned := inBackground(func() outcome { return outcome{err: extract(ctx, s, b.order(), []byte("old"))} })
	b.arrival()
	cancel()
	wantError(t, (<-abandoned).err, context.Canceled, "")
	check(t, extract(t.Context(), s, "", []byte("new")))
	shared := make([]byte, len("old"))
	if _, err := p.pages.ReadAt(shared, 0); err != nil || string(shared) != "old" {
		t.Errorf("the plugin now reads %q, %v", shared, err)
	}
}

// BenchmarkBatches sends pages, 32 at a time, to an extractor that does next to nothing.
// It counts the CPU of both processes.
func BenchmarkBatches(b *testing.B) {
	for _, c := range []struct {
		name, program string
		bytes         int
		inline        bool
	}{
		{"5 kB one by one", "plain", 5000, false},
		{"5 kB in batches", "batching", 5000, true},
		{"170 kB one by one", "plain", 170_000, false},
		{"170 kB in batches", "batching", 170_000, true},
		{"170 kB in batches and shared memory", "batching", 170_000, false},
	} {
		b.Run(c.name, func(b *testing.B) {
			html := make([]byte, c.bytes)
			s := openExtractor(b, c.program, time.Minute)
			if c.inline {
				s.Process().Extractor.(*batchingExtractor).pages = nil
			}
			used := func() time.Duration { return cpuTime(os.Getpid()) + cpuTime(s.Process().PID()) }
			before := used()
			var calls errgroup.Group
			calls.SetLimit(32)
			for b.Loop() {
				calls.Go(func() error { return extract(b.Context(), s, "", html) })
			}
			check(b, calls.Wait())
			b.ReportMetric(float64((used()-before).Microseconds())/float64(b.N), "CPU-µs/page")
		})
	}
}
