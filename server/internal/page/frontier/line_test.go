package frontier

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestCrawlsInLineForAHostAreCalledInTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limiter := NewHostLimiter(nil)
		first, absent, last := newInbox(), newInbox(), newInbox()
		acquire := func(crawl *inbox) *wait { return limiter.acquire("a.test", crawl, time.Second, time.Now()) }
		if acquire(first) != nil || !acquire(absent).inLine || !acquire(last).inLine {
			t.Fatal("the host is not the first crawl's alone")
		}
		time.Sleep(10 * time.Second)
		if len(absent.woken)+len(last.woken) > 0 {
			t.Fatal("a crawl is woken while the host is busy")
		}

		limiter.release("a.test", 0, time.Now())
		free := time.Now().Add(time.Second)
		if at := absent.take()["a.test"]; !at.Equal(free) || len(last.woken) > 0 || !acquire(first).inLine {
			t.Fatalf("the next in line is called for %v, want %v and nobody else", at, free)
		}
		<-last.woken
		if waited := time.Since(free); waited != turnGrace || acquire(last) != nil {
			t.Errorf("the last crawl was called %v after the host was free", waited)
		}
	})
}
