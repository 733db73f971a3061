package remote

import (
	"context"
	"time"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/job"
)

const (
	maxBatch = 8
	// gatherFor is how long a batch waits to be filled before its ticket is sent. It takes leases until it is claimed.
	gatherFor = 2 * time.Millisecond
)

// Queue offers the work of one crawl, under one set of settings and plugins, to the workers that have those plugins.
type Queue struct {
	d         *Dispatcher
	id, crawl string
	spec      []byte
	openedAt  time.Time
	models    models
	// filling is the batch that new leases join.
	filling *batch
	// problem says why NATS cannot carry its tickets, and is empty if it can.
	problem string
}

// OpenQueue offers a crawl's work. It needs the crawl's name, settings and plugins.
func (d *Dispatcher) OpenQueue(crawl *furrowv1.Crawl, topic *pluginv1.Topic) *Queue {
	q := &Queue{d: d, crawl: crawl.GetName(), spec: encode(spec{crawl, topic}), openedAt: time.Now()}
	d.mu.Lock()
	q.id = d.newID()
	d.queues[q.id] = q
	d.mu.Unlock()
	_ = q.makeConsumer() // it is tried again, and the crawl's warnings say so
	return q
}

// makeConsumer makes whatever NATS lacks for the queue, and notes if it cannot.
func (q *Queue) makeConsumer() error {
	err := q.d.link.ensureConsumer(context.Background(), q.id)
	q.d.mu.Lock()
	defer q.d.mu.Unlock()
	if err == nil {
		q.problem = ""
	} else if q.problem != err.Error() {
		q.problem = err.Error()
		q.d.log.Warn("the crawl waits for NATS", "crawl", q.crawl, "cause", err)
	}
	return err
}

// Close ends the leases that no worker has claimed. The others run on.
func (q *Queue) Close() {
	q.d.mu.Lock()
	defer q.d.mu.Unlock()
	delete(q.d.queues, q.id)
	for _, l := range q.d.leases {
		if l.batch.queue == q && l.batch.worker == "" {
			q.d.end(l, nil)
		}
	}
}

// Do has a worker do a job, and waits for as long as that takes.
func (q *Queue) Do(ctx context.Context, j job.Job, answered func(*job.Answer)) (*job.Result, error) {
	result, err := q.await(ctx, j)
	if err != nil {
		answered(job.Unanswered())
		return nil, err
	}
	answered(result.Answer)
	return result, nil
}

func (q *Queue) await(ctx context.Context, j job.Job) (*job.Result, error) {
	l := q.add(j)
	if l == nil {
		return nil, job.ErrUnclaimed
	}
	defer context.AfterFunc(ctx, func() {
		q.d.mu.Lock()
		defer q.d.mu.Unlock()
		q.d.end(l, nil)
	})()
	if data := <-l.done; data != nil {
		if result, err := decode[*job.Result](data); err == nil && result != nil && result.Answer != nil {
			return result, nil
		}
	}
	if l.heldAt.IsZero() {
		return nil, job.ErrUnclaimed
	}
	return nil, job.ErrLost
}

func (q *Queue) add(j job.Job) *lease {
	d := q.d
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.queues[q.id] == nil {
		return nil
	}
	if b := q.filling; b == nil || d.batches[b.id] == nil || b.worker != "" || len(b.leases) >= maxBatch {
		b = &batch{id: d.newID(), queue: q, ticketAt: time.Now()}
		q.filling = b
		d.batches[b.id] = b
		time.AfterFunc(gatherFor, func() { q.sendTickets(b) })
	}
	q.offer(j.Revision.GetModel())
	l := &lease{id: d.newID(), job: j, batch: q.filling, done: make(chan []byte, 1)}
	d.leases[l.id] = l
	l.batch.leases = append(l.batch.leases, l)
	return l
}

func (q *Queue) sendTickets(batches ...*batch) {
	q.d.mu.Lock()
	defer q.d.mu.Unlock()
	for _, b := range batches {
		b.ticketAt = time.Now()
		if err := q.d.link.Publish(q.d.link.subject("tickets", q.id), []byte(b.id)); err != nil {
			b.ticketAt = time.Time{} // it is soon sent again
		}
	}
}
