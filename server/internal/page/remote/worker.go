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
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/web/fetch"
	"github.com/furrow/furrow/server/internal/web/render"
)

// Worker harvests pages for a coordinator, with plugins of its own.
type Worker struct {
	Plugins *pluginhost.Host
	Fetcher *fetch.Fetcher
	Browser *render.Browser
	// Concurrency is how many leases it holds at once.
	Concurrency int
	// Drain is how long it goes on with its leases once it has been told to stop.
	Drain time.Duration
	Log   *slog.Logger

	link     *link
	name     string
	capacity *semaphore.Weighted
	meter    pluginhost.Meter

	mu sync.Mutex
	// confirmedAt is when the last heartbeat was sent that the coordinator answered.
	confirmedAt time.Time
	// held cancels the work on each lease, and fetching cancels each request that is not yet answered.
	held, fetching map[string]context.CancelFunc
	problems       map[string]string
}

// Run works until ctx ends.
func (w *Worker) Run(ctx context.Context, config Config) (err error) {
	w.link, err = connect(config, w.Log)
	if err != nil {
		return err
	}
	defer w.link.Close()
	host, _ := os.Hostname()
	w.name = fmt.Sprintf("%s/%d/%x", host, os.Getpid(), rand.Uint32())
	w.capacity = semaphore.NewWeighted(int64(max(w.Concurrency, maxBatch)))
	w.held = map[string]context.CancelFunc{}
	w.fetching = map[string]context.CancelFunc{}
	w.problems = map[string]string{}
	w.Log.Info("working", "worker", w.name)

	// Work that is under way outlasts ctx, and so must the heartbeat that keeps its leases.
	working, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer abort()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(w.Drain, abort) })()
	var consumers sync.WaitGroup
	defer consumers.Wait()
	stops := map[string]context.CancelFunc{}
	for {
		queues, err := w.heartbeat(working)
		if errors.Is(err, errOtherRelease) {
			abort()
			return err
		}
		for id := range stops {
			if err == nil && !slices.Contains(queues, id) {
				stops[id]()
				delete(stops, id)
			}
		}
		for _, id := range queues {
			if stops[id] == nil && ctx.Err() == nil {
				accepting, stop := context.WithCancel(ctx)
				stops[id] = stop
				consumers.Go(func() { w.consume(accepting, working, id) })
			}
		}
		if ctx.Err() != nil && w.isIdle() || !sleep(working, heartbeatEvery) {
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

// heartbeat renews the worker's leases, and returns the ids of the queues.
func (w *Worker) heartbeat(ctx context.Context) ([]string, error) {
	w.mu.Lock()
	sentAt := time.Now()
	beat := heartbeat{
		Worker:   w.name,
		Release:  furrowv1.Release,
		Leases:   slices.Collect(maps.Keys(w.held)),
		Problems: maps.Clone(w.problems),
	}
	w.mu.Unlock()
	reply, err := call[heartbeatReply](ctx, w.link, heartbeatVerb, beat)

	w.mu.Lock()
	defer w.mu.Unlock()
	if err == nil && reply.Release != furrowv1.Release {
		return nil, fmt.Errorf("%w: this is %s, and that is %s", errOtherRelease, furrowv1.Release, reply.Release)
	}
	if err == nil {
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
	return reply.Queues, err
}

// hold registers a lease and returns its context, which is cancelled already if the coordinator is out of reach.
func (w *Worker) hold(ctx context.Context, id string) (_ context.Context, answered, release func()) {
	ctx, end := context.WithCancel(ctx)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.held[id] = end
	w.fetching[id] = end
	if time.Since(w.confirmedAt) > fenceAfter {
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

// setProblem records why the worker takes no work from a queue. A nil error clears it.
func (w *Worker) setProblem(queue string, problem error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if problem == nil {
		delete(w.problems, queue)
	} else if w.problems[queue] != problem.Error() {
		w.problems[queue] = problem.Error()
		w.Log.Error("taking no work of a crawl", "cause", problem)
	}
}
