package pluginhost

import (
	"context"
	"fmt"
	"io"
	"testing"
	"time"
)

func callShared(ctx context.Context, h *Host, topic string) (o outcome) {
	o.err = h.Call(ctx, specOf(h, topic), o.classify("fine"))
	return o
}

func TestSlowStartHoldsUpNoOtherPlugin(t *testing.T) {
	h, b := newHost(t, time.Minute), newBarrier(t)
	check(t, callShared(t.Context(), h, "running").err)
	slow := inBackground(func() outcome { return callShared(t.Context(), h, b.order()) })
	starting := b.arrival()

	check(t, callShared(t.Context(), h, "running").err)
	check(t, callShared(t.Context(), h, "new").err)

	check(t, starting.Close())
	check(t, (<-slow).err) // had the others waited for it, it would have timed out
}

func TestStartGoesOnWhenItsFirstCallerLeaves(t *testing.T) {
	h, b := newHost(t, time.Minute), newBarrier(t)
	ctx, leave := context.WithCancel(t.Context())
	first := inBackground(func() outcome { return callShared(ctx, h, b.order()) })
	starting := b.arrival()
	second, err := h.pool.acquire(specOf(h, b.order()))
	check(t, err)

	leave()
	wantError(t, (<-first).err, context.Canceled, "")
	check(t, starting.Close())
	<-second.started
	check(t, second.err)
}

func TestStartThatNobodyWaitsForIsKilled(t *testing.T) {
	h, b := newHost(t, time.Hour), newBarrier(t)
	ctx, leave := context.WithCancel(t.Context())
	inBackground(func() outcome { return callShared(ctx, h, b.order()) })
	starting := b.arrival()
	leave()
	_, err := io.ReadAll(starting) // it ends with the process
	check(t, err)
}

func TestCloseEndsAStartAndRefusesLaterCalls(t *testing.T) {
	h, b := newHost(t, time.Hour), newBarrier(t)
	waiting := inBackground(func() outcome { return callShared(t.Context(), h, b.order()) })
	b.arrival()
	h.Close()
	wantError(t, (<-waiting).err, ErrUnavailable, "")
	wantError(t, callShared(t.Context(), h, "late").err, ErrUnavailable, "it was stopped")
}

func TestFailedStartIsTriedAgain(t *testing.T) {
	h := newHost(t, time.Minute)
	wantError(t, callShared(t.Context(), h, "refuse").err, ErrBadTopic, "refused as asked")
	if n := len(h.pool.entries); n != 0 {
		t.Errorf("the pool keeps %d entries", n)
	}
}

func TestLeastRecentlyUsedPluginIsStopped(t *testing.T) {
	h := newHost(t, time.Minute)
	pidOf := func(topic int) string {
		o := callShared(t.Context(), h, fmt.Sprint(topic))
		check(t, o.err)
		return o.pid
	}
	var pids []string
	for topic := range poolSize {
		pids = append(pids, pidOf(topic))
	}
	pidOf(0)
	pidOf(poolSize)
	if pidOf(0) != pids[0] {
		t.Error("a plugin that was just used was stopped")
	}
	if pidOf(1) == pids[1] {
		t.Error("the least recently used plugin was kept")
	}
}
