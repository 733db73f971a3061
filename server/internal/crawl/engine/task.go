package engine

import "context"

// task is work beside the loop, on a goroutine of its own. The zero value has none under way.
type task struct {
	// done is nil unless work is under way, and is closed at its end.
	done   chan struct{}
	cancel context.CancelFunc
}

func (t *task) start(work func(context.Context)) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	t.done, t.cancel = done, cancel
	go func() {
		defer close(done)
		work(ctx)
	}()
}

func (t *task) busy() bool { return t.done != nil }

// stop calls off the work under way, if there is any, and waits for it.
func (t *task) stop() {
	if t.busy() {
		t.cancel()
		<-t.done
		t.done = nil
	}
}
