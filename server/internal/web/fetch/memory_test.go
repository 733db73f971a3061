package fetch

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestALargeBodyWaitsForRoomWithoutSpendingItsTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		memory := newMemory()
		grow := func(r *Reservation, size int) error {
			ctx, cancel := context.WithCancelCause(t.Context())
			defer cancel(nil)
			limit := startTimeout(time.Second, func() { cancel(ErrTimeout) })
			defer limit.pause()
			return errors.Join(r.grow(ctx, size, limit), context.Cause(ctx))
		}
		first, second, third, middling := memory.Reserve(), memory.Reserve(), memory.Reserve(), memory.Reserve()
		err := errors.Join(grow(first, 15<<20), grow(second, 15<<20), grow(middling, 2<<20))
		time.AfterFunc(time.Minute, first.Release)
		err = errors.Join(err, grow(third, 15<<20))
		if err != nil || middling.Waited() != 0 || third.Waited() != time.Minute {
			t.Errorf("they waited %v and %v: %v", middling.Waited(), third.Waited(), err)
		}
	})
}
