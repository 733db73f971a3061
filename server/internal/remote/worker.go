package remote

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/fetch"
	"github.com/furrow/furrow/server/internal/pluginhost"
	"github.com/furrow/furrow/server/internal/render"
	"github.com/furrow/furrow/server/internal/usage"
)

// Worker harvests pages for a coordinator, with plugins of its own.
type Worker struct {
	Plugins *pluginhost.Host
	Fetcher *fetch.Fetcher
	Browser *render.Browser
	// Concurrency is how many leases it holds at once.
	Concurrency int
	// Drain is how long it goes on with those once it has been told to stop.
	Drain time.Duration
	Log   *slog.Logger

	link  *link
	name  string
	room  *semaphore.Weighted
	meter usage.Meter

	mu sync.Mutex
	// confirmedAt is when the last pulse was sent that the coordinator answered.
	confirmedAt time.Time
	// held ends the work on each lease, and fetching the request of each that is not yet answered.
	held, fetching map[string]context.CancelFunc
	complaints     map[string]string
}

// Run works until ctx ends.
func (w *Worker) Run(ctx context.Context, config Config) (err error) {
	if w.link, err = connect(config, w.Log); err != nil {
		return err
	}
	defer w.link.Close()
	host, _ := os.Hostname()
	w.name, w.room = fmt.Sprintf("%s/%d/%x", host, os.Getpid(), rand.Uint32()), semaphore.NewWeighted(int64(max(w.Concurrency, maxBatch)))
	w.held, w.fetching, w.complaints = map[string]context.CancelFunc{}, map[string]context.CancelFunc{}, map[string]string{}
	w.Log.Info("working", "worker", w.name)

	// Work that is under way outlasts ctx, and so must the pulse that keeps its leases.
	lasting, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer abort()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(w.Drain, abort) })()
	var shifts sync.WaitGroup
	defer shifts.Wait()
	leave := map[string]context.CancelFunc{}
	for {
		postings, err := w.pulse(lasting)
		if errors.Is(err, errOtherRelease) {
			abort()
			return err
		}
		for id := range leave {
			if err == nil && !slices.Contains(postings, id) {
				leave[id]()
				delete(leave, id)
			}
		}
		for _, id := range postings {
			if leave[id] == nil && ctx.Err() == nil {
				taking, stop := context.WithCancel(ctx)
				leave[id] = stop
				shifts.Go(func() { w.serve(taking, lasting, id) })
			}
		}
		if ctx.Err() != nil && w.isIdle() || !pause(lasting, pulseEvery) {
			return nil
		}
	}
}

func (w *Worker) isIdle() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.held) == 0
}

var errOtherRelease = errors.New("a worker must be of its coordinator's release")

// pulse renews the worker's leases, and returns the ids of the postings.
func (w *Worker) pulse(ctx context.Context) ([]string, error) {
	w.mu.Lock()
	sentAt, p := time.Now(), pulse{Worker: w.name, Release: furrowv1.Release, Leases: slices.Collect(maps.Keys(w.held)), Complaints: maps.Clone(w.complaints)}
	w.mu.Unlock()
	reply, err := call[pulseReply](ctx, w.link, "pulse", p)

	w.mu.Lock()
	defer w.mu.Unlock()
	if err == nil && reply.Release != furrowv1.Release {
		return nil, fmt.Errorf("%w: this is %s, and that is %s", errOtherRelease, furrowv1.Release, reply.Release)
	} else if err == nil {
		w.confirmedAt = sentAt
	}
	for _, id := range reply.Ended {
		if end := w.held[id]; end != nil {
			end()
		}
	}
	if time.Since(w.confirmedAt) > fenceAfter {
		for _, end := range w.fetching {
			end()
		}
	}
	return reply.Postings, err
}

// hold takes a lease on. Its context has ended already if the coordinator has been out of reach.
func (w *Worker) hold(ctx context.Context, id string) (_ context.Context, answered, release func()) {
	ctx, end := context.WithCancel(ctx)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.held[id], w.fetching[id] = end, end; time.Since(w.confirmedAt) > fenceAfter {
		end()
	}
	forget := func(from map[string]context.CancelFunc) {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(from, id)
	}
	return ctx, func() { forget(w.fetching) }, func() {
		end()
		forget(w.held)
	}
}

func (w *Worker) complain(posting string, problem error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if problem == nil {
		delete(w.complaints, posting)
	} else if w.complaints[posting] != problem.Error() {
		w.complaints[posting] = problem.Error()
		w.Log.Error("taking no work of a crawl", "cause", problem)
	}
}
