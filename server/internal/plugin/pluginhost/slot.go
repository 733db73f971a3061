package pluginhost

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// maxAttempts is how often one page may take a plugin down before it is set aside.
const maxAttempts = 3

// firstRestartWait grows fourfold with each start of a plugin that fails.
const firstRestartWait = 100 * time.Millisecond

var errStopped = fmt.Errorf("%w: it was stopped", ErrUnavailable)

// Spec says what a Slot runs.
type Spec struct {
	Kind  furrowv1.PluginKind
	Path  string
	Topic *pluginv1.Topic
	// Strategy is for a scorer.
	Strategy string
	// OnWorker is true of a plugin that is never asked to fit the topic.
	OnWorker bool
}

// Equal reports whether two specs give the same plugin with the same topic.
func (s Spec) Equal(other Spec) bool {
	sameProgram := s.Kind == other.Kind && s.Path == other.Path
	return sameProgram && s.Strategy == other.Strategy && proto.Equal(s.Topic, other.Topic)
}

// slowCallPages gives a fit ten minutes by default. The word model takes some ten seconds for each new language.
const slowCallPages = 20

// step is something that a plugin's process is asked to do.
type step = func(context.Context, *Process) error

// Slot keeps one plugin serving through its crashes, hangs and replacements.
type Slot struct {
	timeout  time.Duration
	log      *slog.Logger
	restarts *atomic.Int64
	// places bounds the calls at once, so that a queue inside the plugin is not taken for a hang.
	places *semaphore.Weighted
	// calls is read-locked by ordinary calls, and write-locked by a call that must run alone.
	calls sync.RWMutex

	mu      sync.Mutex
	spec    Spec
	process *Process
	closed  bool
	// asleep is true if the process was stopped for want of work.
	asleep bool
}

// Open starts a plugin and configures it.
func (h *Host) Open(ctx context.Context, spec Spec) (*Slot, error) {
	s := &Slot{
		process:  &Process{},
		asleep:   true,
		spec:     spec,
		timeout:  h.config.CallTimeout,
		log:      h.log,
		restarts: &h.restarts[spec.Kind],
		places:   semaphore.NewWeighted(int64(2 * runtime.GOMAXPROCS(0) * MaxBatch)),
	}
	if _, err := s.live(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

// Process is the latest process, for what it said of itself and its topic.
func (s *Slot) Process() *Process {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.process
}

// live returns a running process, starting one if need be.
func (s *Slot) live(ctx context.Context) (*Process, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, errStopped
	}
	if !s.asleep {
		if !s.process.dead() {
			return s.process, nil
		}
		s.restarts.Add(1)
		s.process.kill()
	}
	process, err := launch(ctx, s.spec.Path, KindName(s.spec.Kind), s.log)
	if err != nil {
		return nil, err
	}
	if kind := process.Info.GetKind(); kind != s.spec.Kind {
		err = fmt.Errorf("%w: %s is no %s: it calls itself %s",
			ErrUnavailable, filepath.Base(s.spec.Path), KindName(s.spec.Kind), KindName(kind))
	} else {
		ctx, cancel := context.WithTimeout(ctx, max(s.timeout, handshakeTimeout))
		defer cancel()
		err = process.configure(ctx, s.spec)
	}
	if err != nil {
		process.kill()
		return nil, err
	}
	s.process, s.asleep = process, false
	return process, nil
}

// Call runs one page's work on the plugin. If the plugin crashes or hangs, the
// work is tried again on a new process, and then alone, so that only the page that
// causes it uses up its attempts. The error is ErrPage if the fault lies with the page.
func (s *Slot) Call(ctx context.Context, work step) error {
	return s.CallPrepared(ctx, nil, work)
}

// CallPrepared is Call with a step before each try, which has no time limit and whose failure is not the page's.
func (s *Slot) CallPrepared(ctx context.Context, prepare, work step) error {
	return s.call(ctx, s.timeout, prepare, work)
}

// CallSlow is Call for work on a whole crawl, such as a fit, which has the time of slowCallPages pages.
func (s *Slot) CallSlow(ctx context.Context, work step) error {
	return s.call(ctx, slowCallPages*s.timeout, nil, work)
}

// TryBatch is CallPrepared for the work of several pages on a plugin that has a state. It blames no page and tries only
// once. A failure ends the process, since nobody knows how far it came.
func (s *Slot) TryBatch(ctx context.Context, prepare, work step) error {
	s.calls.RLock()
	defer s.calls.RUnlock()
	_, err := s.try(ctx, s.timeout, prepare, work)
	if err != nil && ctx.Err() == nil {
		s.log.Warn("restarting a plugin", "cause", err)
		s.Process().kill()
	}
	return err
}

func (s *Slot) call(ctx context.Context, timeout time.Duration, prepare, work step) error {
	places := int64(MaxBatch)
	if s.Process().Batches {
		places = 1
	}
	if err := s.places.Acquire(ctx, places); err != nil {
		return err
	}
	defer s.places.Release(places)
	lock := s.calls.RLocker()
	for attempt := 1; ; attempt++ {
		lock.Lock()
		down, err := s.try(ctx, timeout, prepare, work)
		lock.Unlock()
		if !down {
			return err
		}
		s.log.Warn("restarting a plugin", "cause", err)
		if attempt == maxAttempts {
			return fmt.Errorf("%w: %w on this page %d times", ErrPage, err, maxAttempts)
		}
		lock = &s.calls
	}
}

func (s *Slot) try(ctx context.Context, timeout time.Duration, prepare, work step) (down bool, err error) {
	process, err := s.prepared(ctx, prepare)
	if err != nil {
		return false, cmp.Or(ctx.Err(), err)
	}
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err = work(limited, process)
	if err == nil || ctx.Err() != nil {
		return false, cmp.Or(ctx.Err(), err)
	}
	who := KindName(process.Info.GetKind()) + " " + process.Info.GetName()
	switch code := status.Code(err); {
	case limited.Err() != nil || code == codes.DeadlineExceeded:
		process.kill()
		return true, fmt.Errorf("the %s hung", who)
	case code == codes.Unavailable || process.dead():
		process.kill()
		return true, fmt.Errorf("the %s crashed", who)
	case code == codes.ResourceExhausted:
		return false, fmt.Errorf("%w: the %s says: %s", ErrTooLarge, who, status.Convert(err).Message())
	default:
		return false, fmt.Errorf("%w: the %s says: %s", ErrPage, who, status.Convert(err).Message())
	}
}

// prepared returns a process that is started and prepared.
// If it dies meanwhile, no page is to blame, so it tries again.
func (s *Slot) prepared(ctx context.Context, prepare step) (*Process, error) {
	for attempt := range maxAttempts - 1 {
		process, err := s.prepareOnce(ctx, prepare)
		if !errors.Is(err, ErrUnavailable) || errors.Is(err, errStopped) {
			return process, err
		}
		s.log.Warn("restarting a plugin", "cause", err)
		select {
		case <-time.After(firstRestartWait << (2 * attempt)):
		case <-ctx.Done():
			return nil, err
		}
	}
	return s.prepareOnce(ctx, prepare)
}

func (s *Slot) prepareOnce(ctx context.Context, prepare step) (*Process, error) {
	process, err := s.live(ctx)
	if err != nil || prepare == nil {
		return process, err
	}
	err = prepare(ctx, process)
	if errors.Is(err, ErrUnavailable) {
		process.kill() // or it would be prepared twice over
	}
	return process, err
}

// Within applies the time limit for a page to a call that is about no page.
func (s *Slot) Within(ctx context.Context, call func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	return call(ctx)
}

// Replace takes over the plugin of next, once the calls under way have ended. next must not be used afterwards.
func (s *Slot) Replace(next *Slot) {
	s.calls.Lock()
	defer s.calls.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.process.kill()
	s.spec, s.process, s.asleep = next.spec, next.process, false
	next.process = nil
}

// Sleep stops the process until the next call, unless one is under way.
func (s *Slot) Sleep() {
	if !s.calls.TryLock() {
		return
	}
	defer s.calls.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.process.kill()
	s.asleep = true
}

// Asleep reports whether the process has been stopped until the next call.
func (s *Slot) Asleep() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.asleep
}

// Close stops the plugin.
func (s *Slot) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	if s.process != nil {
		s.process.kill()
	}
}
