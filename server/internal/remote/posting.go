package remote

import (
	"context"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/job"
)

const (
	maxBatch = 8
	// gatherFor is how long a batch waits to be filled before its ticket is sent. It takes leases until it is claimed.
	gatherFor = 2 * time.Millisecond
)

// Posting offers the work of one crawl, under one set of settings and plugins, to the workers that have those plugins.
type Posting struct {
	d         *Dispatcher
	id, crawl string
	notice    []byte
	postedAt  time.Time
	// filling is the batch that new leases join.
	filling *batch
}

// Post offers a crawl's work. It needs the crawl's name, settings and plugins.
func (d *Dispatcher) Post(crawl *furrowv1.Crawl, topic *pluginv1.Topic) *Posting {
	var n notice
	n.Crawl.message, n.Topic.message = crawl, topic
	p := &Posting{d: d, crawl: crawl.GetName(), notice: encode(n), postedAt: time.Now()}
	d.mu.Lock()
	p.id = d.newID()
	d.postings[p.id] = p
	d.mu.Unlock()
	if err := p.makeConsumer(); err != nil {
		d.log.Warn("the crawl waits for NATS", "crawl", p.crawl, "cause", err)
	}
	return p
}

func (p *Posting) makeConsumer() error {
	ctx, cancel := context.WithTimeout(context.Background(), 2*callLimit)
	defer cancel()
	l := p.d.link
	if err := p.d.makeQueue(ctx); err != nil {
		return err
	}
	_, err := l.js.CreateOrUpdateConsumer(ctx, l.name, jetstream.ConsumerConfig{
		Durable: p.id, FilterSubject: l.subject("tickets", p.id), AckPolicy: jetstream.AckExplicitPolicy, MaxAckPending: -1, InactiveThreshold: time.Minute,
	})
	return err
}

// Withdraw ends the leases that no worker has claimed. The others run on.
func (p *Posting) Withdraw() {
	p.d.mu.Lock()
	defer p.d.mu.Unlock()
	delete(p.d.postings, p.id)
	for _, l := range p.d.leases {
		if l.batch.posting == p && l.batch.worker == "" {
			p.d.end(l, nil)
		}
	}
}

// Do has a worker do a job, and waits for as long as that takes.
func (p *Posting) Do(ctx context.Context, j job.Job, answered func(*job.Answer)) (*job.Result, error) {
	result, err := p.await(ctx, j)
	if err != nil {
		answered(job.Unanswered())
		return nil, err
	}
	answered(result.Answer)
	return result, nil
}

func (p *Posting) await(ctx context.Context, j job.Job) (*job.Result, error) {
	l := p.add(j)
	if l == nil {
		return nil, job.ErrUnclaimed
	}
	defer context.AfterFunc(ctx, func() {
		p.d.mu.Lock()
		defer p.d.mu.Unlock()
		p.d.end(l, nil)
	})()
	if data := <-l.done; data != nil {
		if w, err := decode[wireResult](data); err == nil {
			if result := w.result(); result != nil {
				return result, nil
			}
		}
	}
	if l.heldAt.IsZero() {
		return nil, job.ErrUnclaimed
	}
	return nil, job.ErrLost
}

func (p *Posting) add(j job.Job) *lease {
	d := p.d
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.postings[p.id] == nil {
		return nil
	}
	if b := p.filling; b == nil || d.batches[b.id] == nil || b.worker != "" || len(b.leases) >= maxBatch {
		b = &batch{id: d.newID(), posting: p, ticketAt: time.Now()}
		p.filling, d.batches[b.id] = b, b
		time.AfterFunc(gatherFor, func() { p.sendTickets(b) })
	}
	l := &lease{id: d.newID(), job: j, batch: p.filling, done: make(chan []byte, 1)}
	d.leases[l.id], l.batch.leases = l, append(l.batch.leases, l)
	return l
}

func (p *Posting) sendTickets(batches ...*batch) {
	p.d.mu.Lock()
	defer p.d.mu.Unlock()
	for _, b := range batches {
		if b.ticketAt = time.Now(); p.d.link.Publish(p.d.link.subject("tickets", p.id), []byte(b.id)) != nil {
			b.ticketAt = time.Time{}
		}
	}
}
