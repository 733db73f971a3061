package remote

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/job"
)

// Dispatcher is the coordinator's side.
type Dispatcher struct {
	link *link
	log  *slog.Logger
	stop context.CancelFunc
	// epoch keeps this coordinator's ids apart from those of the one before.
	epoch string

	mu       sync.Mutex
	serial   int64
	postings map[string]*Posting
	batches  map[string]*batch
	leases   map[string]*lease
	workers  map[string]*workerState
}

type workerState struct {
	seenAt     time.Time
	complaints map[string]string
}

type batch struct {
	id      string
	posting *Posting
	leases  []*lease
	// ticketAt is when its last ticket was sent. worker and payload are set once it is claimed.
	ticketAt time.Time
	worker   string
	payload  []byte
}

type lease struct {
	id    string
	job   job.Job
	batch *batch
	// heldAt is when its worker last said that it has it.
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
		link: l, log: log, epoch: strconv.FormatUint(rand.Uint64(), 36),
		postings: map[string]*Posting{}, batches: map[string]*batch{}, leases: map[string]*lease{}, workers: map[string]*workerState{},
	}
	if _, taken := call[pulseReply](ctx, l, "pulse", pulse{}); taken == nil {
		err = fmt.Errorf("another coordinator on this NATS is named %s: give --nats-name another name", config.Name)
	} else {
		err = cmp.Or(d.makeQueue(ctx), answer(l, "pulse", d.takePulse), answer(l, "read", d.read), answer(l, "result", d.takeResult))
	}
	if err != nil {
		l.Close()
		return nil, err
	}
	ctx, d.stop = context.WithCancel(context.Background())
	go func() {
		for pause(ctx, pulseEvery) {
			d.patrol()
		}
	}()
	return d, nil
}

// Close leaves NATS.
func (d *Dispatcher) Close() {
	d.stop()
	d.link.Close()
}

func (d *Dispatcher) makeQueue(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 2*callLimit)
	defer cancel()
	_, err := d.link.js.CreateOrUpdateStream(ctx, jetstream.StreamConfig{
		Name: d.link.name, Subjects: []string{d.link.subject("tickets", ">")}, Retention: jetstream.WorkQueuePolicy, MaxAge: ticketLife,
		Storage: jetstream.MemoryStorage, // lost tickets are sent again
	})
	if err != nil {
		return fmt.Errorf("make the work queue: %w: nats-server needs --jetstream", err)
	}
	return nil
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
	if l.batch.leases = slices.DeleteFunc(l.batch.leases, func(other *lease) bool { return other == l }); len(l.batch.leases) == 0 {
		delete(d.batches, l.batch.id)
	}
	l.done <- result
}

// patrol takes leases back from silent workers, and sends new tickets for those that were lost or have run out.
func (d *Dispatcher) patrol() {
	d.mu.Lock()
	now, stale := time.Now(), map[*Posting][]*batch{}
	for _, l := range d.leases {
		if l.batch.worker != "" && now.Sub(l.heldAt) > leaseLife {
			d.end(l, nil)
		}
	}
	for _, b := range d.batches {
		if b.worker == "" && now.Sub(b.ticketAt) > ticketLife {
			stale[b.posting] = append(stale[b.posting], b)
		}
	}
	for name, w := range d.workers {
		if now.Sub(w.seenAt) > leaseLife {
			delete(d.workers, name)
			d.log.Info("worker left", "worker", name)
		}
	}
	d.mu.Unlock()
	for posting, batches := range stale {
		if posting.makeConsumer() == nil {
			posting.sendTickets(batches...)
		}
	}
}

func (d *Dispatcher) takePulse(p pulse) pulseReply {
	d.mu.Lock()
	defer d.mu.Unlock()
	reply := pulseReply{Release: furrowv1.Release, Postings: slices.Collect(maps.Keys(d.postings))}
	if p.Release != furrowv1.Release {
		return reply
	}
	if d.workers[p.Worker] == nil {
		d.log.Info("worker joined", "worker", p.Worker)
	}
	d.workers[p.Worker] = &workerState{seenAt: time.Now(), complaints: p.Complaints}
	for _, id := range p.Leases {
		if l := d.leases[id]; l != nil && l.batch.worker == p.Worker {
			l.heldAt = time.Now()
		} else {
			reply.Ended = append(reply.Ended, id)
		}
	}
	return reply
}

// read gives a piece of a posting or of a batch, which the first worker to ask thereby claims. An empty one is a refusal.
func (d *Dispatcher) read(asked piece) piece {
	d.mu.Lock()
	defer d.mu.Unlock()
	var whole []byte
	if p := d.postings[asked.ID]; p != nil {
		whole = p.notice
	} else if b := d.batches[asked.ID]; b != nil && (b.worker == "" || b.worker == asked.Worker && asked.Offset > 0) {
		whole = b.claim(asked.Worker)
	}
	from := min(max(asked.Offset, 0), len(whole))
	return piece{Size: len(whole), Data: whole[from:min(from+d.link.pieceSize(), len(whole))]}
}

func (b *batch) claim(worker string) []byte {
	jobs := make([]wireJob, len(b.leases))
	for i, l := range b.leases {
		l.heldAt, jobs[i] = time.Now(), jobToWire(l.id, l.job)
	}
	if b.worker == "" {
		b.worker, b.payload = worker, encode(jobs)
	}
	return b.payload
}

// takeResult reports whether the rest is wanted.
func (d *Dispatcher) takeResult(p piece) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	l := d.leases[p.ID]
	if l == nil || l.batch.worker != p.Worker || p.Offset > len(l.received) {
		return false
	}
	if p.Offset == len(l.received) { // otherwise it is a repeat
		l.received = append(l.received, p.Data...)
	}
	if l.heldAt = time.Now(); len(l.received) >= p.Size {
		d.end(l, l.received)
	}
	return true
}

// Warnings says why a crawl's work may not be getting done.
func (d *Dispatcher) Warnings(crawl string) (warnings []string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for id, p := range d.postings {
		if p.crawl != crawl {
			continue
		}
		if len(d.workers) == 0 && time.Since(p.postedAt) > leaseLife {
			warnings = append(warnings, "no worker is connected: start one with `furrowd worker --nats URL`")
		}
		for name, w := range d.workers {
			if complaint := w.complaints[id]; complaint != "" {
				warnings = append(warnings, strings.ToValidUTF8(fmt.Sprintf("worker %s takes no work: %s", name, complaint), "?"))
			}
		}
	}
	slices.Sort(warnings)
	return warnings
}
