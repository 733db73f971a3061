package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/problem"
)

// Dispatcher is the coordinator's side.
type Dispatcher struct {
	link *link
	log  *slog.Logger
	stop context.CancelFunc
	// epoch keeps this coordinator's ids apart from an earlier coordinator's.
	epoch string

	mu      sync.Mutex
	serial  int64
	queues  map[string]*Queue
	batches map[string]*batch
	leases  map[string]*lease
	workers map[string]*workerState
}

type workerState struct {
	seenAt   time.Time
	problems map[string]string
}

type batch struct {
	id     string
	queue  *Queue
	leases []*lease
	// ticketAt is when its last ticket was sent. worker and payload are set once it is claimed.
	ticketAt time.Time
	worker   string
	payload  []byte
}

type lease struct {
	id    string
	job   job.Job
	batch *batch
	// heldAt is when its worker's heartbeat last named it.
	heldAt time.Time
	// received is as much of the result as has come. done gets all of it, or nil.
	received []byte
	done     chan []byte
}

// NewDispatcher connects to NATS and makes the work queue.
func NewDispatcher(ctx context.Context, config Config, log *slog.Logger) (*Dispatcher, error) {
	l, err := connect(config, log)
	if err != nil {
		return nil, err
	}
	d := &Dispatcher{
		link:    l,
		log:     log,
		epoch:   strconv.FormatUint(rand.Uint64(), 36),
		queues:  map[string]*Queue{},
		batches: map[string]*batch{},
		leases:  map[string]*lease{},
		workers: map[string]*workerState{},
	}
	if err := d.listen(ctx); err != nil {
		l.Close()
		return nil, err
	}
	ctx, d.stop = context.WithCancel(context.Background())
	go repeat(ctx, d.sweep)
	go repeat(ctx, d.resend) // apart, since it can wait long for JetStream
	return d, nil
}

func repeat(ctx context.Context, step func(now time.Time)) {
	for sleep(ctx, heartbeatEvery) {
		step(time.Now())
	}
}

// listen begins to answer workers, unless another coordinator does so already.
func (d *Dispatcher) listen(ctx context.Context) error {
	if _, err := call[heartbeatReply](ctx, d.link, heartbeatVerb, heartbeat{}); err == nil {
		return fmt.Errorf("%w: another coordinator on this NATS is named %s", ErrNameTaken, d.link.name)
	}
	if err := d.link.ensureStream(ctx); err != nil {
		return err
	}
	return cmp.Or(
		answer(d.link, heartbeatVerb, d.takeHeartbeat),
		answer(d.link, "read", d.read),
		answer(d.link, "result", d.takeResult),
		d.link.Flush(),
	)
}

// Close leaves NATS.
func (d *Dispatcher) Close() {
	d.stop()
	d.link.Close()
}

func (d *Dispatcher) newID() string {
	d.serial++
	return d.epoch + "-" + strconv.FormatInt(d.serial, 36)
}

// end finishes a lease with a result, or without. Whatever comes for it afterwards is ignored.
func (d *Dispatcher) end(l *lease, result []byte) {
	if d.leases[l.id] == nil {
		return
	}
	delete(d.leases, l.id)
	l.batch.leases = slices.DeleteFunc(l.batch.leases, func(other *lease) bool { return other == l })
	if len(l.batch.leases) == 0 {
		delete(d.batches, l.batch.id)
	}
	l.done <- result
}

// sweep takes leases back from silent workers.
func (d *Dispatcher) sweep(now time.Time) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, l := range d.leases {
		if l.batch.worker != "" && now.Sub(l.heldAt) > leaseLife {
			d.end(l, nil)
		}
	}
	for name, w := range d.workers {
		if now.Sub(w.seenAt) > leaseLife {
			delete(d.workers, name)
			d.log.Info("worker left", "worker", name)
		}
	}
}

// resend sends new tickets in place of lost or expired tickets.
func (d *Dispatcher) resend(now time.Time) {
	d.mu.Lock()
	stale := map[*Queue][]*batch{}
	for _, b := range d.batches {
		if b.worker == "" && now.Sub(b.ticketAt) > ticketLife {
			stale[b.queue] = append(stale[b.queue], b)
		}
	}
	d.mu.Unlock()
	for queue, batches := range stale {
		if queue.makeConsumer() == nil {
			queue.sendTickets(batches...)
		}
	}
}

// Problems says why a crawl's work may not be getting done.
func (d *Dispatcher) Problems(crawl string) (problems []*furrowv1.Problem) {
	add := func(err error) { problems = append(problems, problem.Of(err)) }
	connected := d.link.IsConnected()
	d.mu.Lock()
	defer d.mu.Unlock()
	for id, q := range d.queues {
		if q.crawl != crawl {
			continue
		}
		switch {
		case !connected:
			add(errors.New("NATS is out of reach, so no work is done: check that nats-server is running"))
		case q.problem != "":
			add(errors.New("the crawl waits for NATS: " + q.problem))
		case len(d.workers) == 0 && time.Since(q.openedAt) > leaseLife:
			add(problem.New(furrowv1.Cause_CAUSE_NO_WORKER, "no worker is connected"))
		}
		for name, w := range d.workers {
			if refusal := w.problems[id]; refusal != "" {
				add(fmt.Errorf("worker %s takes no work: %s", name, refusal))
			}
		}
	}
	slices.SortFunc(problems, func(a, b *furrowv1.Problem) int { return cmp.Compare(a.GetMessage(), b.GetMessage()) })
	return problems
}
