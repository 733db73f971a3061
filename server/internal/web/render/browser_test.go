package render

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

func processOf(b *Browser) *os.Process {
	b.mu.Lock()
	defer b.mu.Unlock()
	return chromedp.FromContext(b.process.ctx).Browser.Process()
}

// stalled is a page that calls then while its request is open.
func stalled(then func()) Request {
	req := new(site).page(`<script>fetch("/slow")</script>`)
	req.Load = func(ctx context.Context, _ Subrequest) (Reply, error) {
		then()
		<-ctx.Done()
		return Reply{}, ctx.Err()
	}
	return req
}

func TestMissingBrowserSaysWhatToDo(t *testing.T) {
	_, err := Find(filepath.Join(t.TempDir(), "absent"))
	if !errors.Is(err, ErrNoBrowser) || !strings.Contains(err.Error(), "absent") || !strings.Contains(err.Error(), "apt install") {
		t.Errorf("got %v", err)
	}
}

func TestBrowserThatCannotStartIsNotWorthARetry(t *testing.T) {
	b := New(Config{Path: "false"})
	defer b.Close()
	if _, err := b.Render(t.Context(), new(site).page("")); err == nil || errors.Is(err, ErrInterrupted) {
		t.Errorf("got %v", err)
	}
}

// With a single tab, each failure must also give that tab back.
func TestNextPageWorksAfterAFailure(t *testing.T) {
	t.Parallel()
	b := newBrowser(t, 1)
	check := func(ctx context.Context, name string, req Request, want error) {
		if _, err := b.Render(ctx, req); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", name, err, want)
		}
		wantText(t, mustRender(t, b, new(site).page(filler)), filler)
	}
	hung := new(site).page(`<script>for (;;);</script>`)
	hung.Timeout = time.Second
	check(t.Context(), "hung tab", hung, ErrInterrupted)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	check(ctx, "caller gives up", stalled(cancel), context.Canceled)
	check(t.Context(), "killed browser", stalled(func() { _ = processOf(b).Kill() }), ErrInterrupted)
}

func TestCloseLeavesNothingBehind(t *testing.T) {
	// The test's own directory is too long a path for Chromium's socket.
	dir := shortTempDir(t)
	t.Setenv("TMPDIR", dir)
	b := newBrowser(t, 1)
	mustRender(t, b, new(site).page(filler))
	process := processOf(b)
	b.Close()
	if profiles, _ := filepath.Glob(filepath.Join(dir, "chromedp*")); len(profiles) > 0 || isRunning(process.Pid) {
		t.Errorf("profiles: %q; running: %v", profiles, isRunning(process.Pid))
	}
	if _, err := b.Render(t.Context(), new(site).page("")); !errors.Is(err, ErrClosed) {
		t.Errorf("got %v, want ErrClosed", err)
	}
}

func TestBrowserDiesWithItsParent(t *testing.T) {
	t.Parallel()
	if os.Getenv("FURROW_TEST_PARENT") != "" {
		b := newBrowser(t, 1)
		mustRender(t, b, stalled(func() {
			fmt.Println(processOf(b).Pid)
			_, _ = io.Copy(io.Discard, os.Stdin)
		}))
		return
	}
	browserPath(t)
	parent := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), "FURROW_TEST_PARENT=1", "TMPDIR="+shortTempDir(t))
	_, inErr := parent.StdinPipe()
	out, outErr := parent.StdoutPipe()
	if err := errors.Join(inErr, outErr, parent.Start()); err != nil {
		t.Fatal(err)
	}
	var pid int
	if _, err := fmt.Fscan(bufio.NewReader(out), &pid); err != nil || !isRunning(pid) {
		t.Fatalf("no browser is running: %v", err)
	}
	_, _ = parent.Process.Kill(), parent.Wait()
	for limit := time.Now().Add(time.Minute); isRunning(pid); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(limit) {
			t.Fatal("the browser outlived its parent")
		}
	}
}

func shortTempDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "render")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// isRunning does not count a process that only waits to be reaped.
func isRunning(pid int) bool {
	if stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)); err == nil {
		return !strings.Contains(string(stat), ") Z ")
	}
	return syscall.Kill(pid, 0) == nil
}
