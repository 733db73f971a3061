package remote

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/job"
)

// manualWorker makes a worker's calls one at a time, as a test tells it to.
type manualWorker struct {
	*Worker
	t     *testing.T
	queue string
}

func (c *coordinator) manualWorker(name string) manualWorker {
	l, err := connect(c.config, quiet())
	check(c.t, err)
	c.t.Cleanup(l.Close)
	return manualWorker{&Worker{link: l, name: name}, c.t, c.queue.id}
}

func (w manualWorker) ticket() string {
	tickets, err := w.link.js.Consumer(w.t.Context(), w.link.name, w.queue)
	check(w.t, err)
	ticket, err := tickets.Next(jetstream.FetchMaxWait(time.Minute))
	check(w.t, err)
	check(w.t, ticket.Ack())
	return string(ticket.Data())
}

// claim returns the batch's lease, or "" if it is refused.
func (w manualWorker) claim(ticket string) string {
	jobs, err := read[[]leasedJob](w.t.Context(), w.Worker, ticket)
	if err != nil {
		return ""
	}
	return jobs[0].Lease
}

func (w manualWorker) beat(leases ...string) heartbeatReply {
	beat := heartbeat{Worker: w.name, Release: furrowv1.Release, Leases: leases}
	reply, err := call[heartbeatReply](w.t.Context(), w.link, heartbeatVerb, beat)
	check(w.t, err)
	return reply
}

func (w manualWorker) finish(lease, detail string) {
	w.send(w.t.Context(), lease, encode(&job.Result{Answer: &job.Answer{Detail: detail}}))
}

func wantDetail(t *testing.T, e ending, detail string) {
	t.Helper()
	if e.err != nil || e.result.Detail != detail || len(e.answers) != 1 || e.answers[0] != e.result.Answer {
		t.Errorf("got %v, want the result %q", e, detail)
	}
}

func wantFailure(t *testing.T, e ending, want error) {
	t.Helper()
	if !errors.Is(e.err, want) || len(e.answers) != 1 || e.answers[0].Reason != furrowv1.Reason_REASON_WAITING {
		t.Errorf("got %v, want %q", e, want)
	}
}

func TestBatchIsGrantedOnceAndOnlyItsHolderIsHeard(t *testing.T) {
	c := startCoordinator(t, "1")
	holder, other := c.manualWorker("holder"), c.manualWorker("other")
	wait := c.offer(t.Context())
	ticket := holder.ticket()
	lease := holder.claim(ticket)
	if other.claim(ticket) != "" || holder.claim(ticket) != "" {
		t.Error("a ticket that was delivered twice was granted twice")
	}
	other.finish(lease, "the other's")
	holder.finish(lease, "the holder's")
	wantDetail(t, wait(), "the holder's")
}

func TestLeaseExpiresWithoutAHeartbeat(t *testing.T) {
	c := startCoordinator(t, "1")
	w := c.manualWorker("silent")
	wait := c.offer(t.Context())
	lease := w.claim(w.ticket())
	c.sweep(time.Now().Add(leaseLife))
	wantFailure(t, wait(), job.ErrLost)
	if ended := w.beat(lease).Ended; !slices.Equal(ended, []string{lease}) {
		t.Errorf("the worker is told that %q have ended", ended)
	}

	wait = c.offer(t.Context())
	next := w.claim(w.ticket())
	w.finish(lease, "late")
	w.finish(next, "in time")
	wantDetail(t, wait(), "in time")
}

func TestHeartbeatRenewsALease(t *testing.T) {
	c := startCoordinator(t, "1")
	w := c.manualWorker("alive")
	wait := c.offer(t.Context())
	lease := w.claim(w.ticket())
	expiry := time.Now().Add(leaseLife)
	w.beat(lease)
	c.sweep(expiry)
	w.finish(lease, "kept")
	wantDetail(t, wait(), "kept")
}

func TestLostTicketIsSentAgain(t *testing.T) {
	c := startCoordinator(t, "1")
	w := c.manualWorker("forgetful")
	wait := c.offer(t.Context())
	w.ticket()
	c.resend(time.Now().Add(ticketLife))
	w.finish(w.claim(w.ticket()), "second ticket")
	wantDetail(t, wait(), "second ticket")
}

func TestClosingAQueueEndsOnlyUnclaimedLeases(t *testing.T) {
	c := startCoordinator(t, "1")
	w := c.manualWorker("busy")
	claimed := c.offer(t.Context())
	lease := w.claim(w.ticket())
	unclaimed := c.offer(t.Context())
	ticket := w.ticket()

	c.queue.Close()
	wantFailure(t, unclaimed(), job.ErrUnclaimed)
	wantFailure(t, c.offer(t.Context())(), job.ErrUnclaimed)
	if w.claim(ticket) != "" || len(w.beat(lease).Queues) != 0 {
		t.Error("the closed queue is still offered")
	}
	w.finish(lease, "seen through")
	wantDetail(t, claimed(), "seen through")
}

func TestCancelledJobCannotBeClaimed(t *testing.T) {
	c := startCoordinator(t, "1")
	w := c.manualWorker("late")
	ctx, cancel := context.WithCancel(t.Context())
	wait := c.offer(ctx)
	ticket := w.ticket()
	cancel()
	wantFailure(t, wait(), job.ErrUnclaimed)
	if w.claim(ticket) != "" {
		t.Error("it was granted")
	}
}

func TestRepeatedChunkOfAResultIsTakenOnce(t *testing.T) {
	c := startCoordinator(t, "1")
	w := c.manualWorker("repeating")
	wait := c.offer(t.Context())
	lease := w.claim(w.ticket())
	data := encode(&job.Result{Answer: &job.Answer{Detail: "whole"}})
	for _, part := range [][2]int{{0, 5}, {0, 5}, {5, len(data)}} {
		c.takeResult(chunk{Worker: w.name, ID: lease, Offset: part[0], Size: len(data), Data: data[part[0]:part[1]]})
	}
	wantDetail(t, wait(), "whole")
}

func TestSecondCoordinatorOfANameIsRefused(t *testing.T) {
	_, err := NewDispatcher(t.Context(), startCoordinator(t, "1").config, quiet())
	if !errors.Is(err, ErrNameTaken) {
		t.Errorf("got %v", err)
	}
}
