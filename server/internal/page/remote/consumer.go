package remote

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"google.golang.org/protobuf/proto"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/harvest"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/web/pdf"
)

// tryAgainAfter is when a worker looks again for the plugins that it lacked.
const tryAgainAfter = 10 * time.Second

// consumer is a worker's work on one queue.
type consumer struct {
	*Worker
	queue     string
	settings  *job.Settings
	harvester *harvest.Harvester
	models    modelFetcher
	jobs      sync.WaitGroup
	// fail ends the consumer, when a plugin or the browser cannot serve at all.
	fail context.CancelCauseFunc
}

// consume takes jobs from a queue until accepting ends, and goes on with those it has until working ends.
func (w *Worker) consume(accepting, working context.Context, queue string) {
	defer w.setProblem(queue, nil)
	for accepting.Err() == nil {
		s, err := read[spec](accepting, w, queue)
		if err != nil {
			sleep(accepting, heartbeatEvery)
			continue
		}
		err = w.runConsumer(accepting, working, queue, s)
		if accepting.Err() == nil {
			w.setProblem(queue, fmt.Errorf("%s: %w", s.Crawl.GetName(), err))
			sleep(accepting, tryAgainAfter)
		}
	}
}

// runConsumer returns why it stopped.
func (w *Worker) runConsumer(accepting, working context.Context, queue string, s spec) error {
	ctx, fail := context.WithCancelCause(accepting)
	defer fail(nil)
	c := &consumer{
		Worker:    w,
		queue:     queue,
		settings:  job.NewSettings(s.Crawl.GetSettings()),
		harvester: &harvest.Harvester{Fetcher: w.Fetcher, Browser: w.Browser},
		fail:      fail,
	}
	defer c.close()
	if err := c.openPlugins(ctx, s); err != nil {
		return err
	}
	w.setProblem(queue, nil)
	c.pull(ctx, working)
	return context.Cause(ctx)
}

// openPlugins starts the worker's own copies of the crawl's plugins, and checks for a browser if one is needed.
func (c *consumer) openPlugins(ctx context.Context, s spec) (err error) {
	wanted := s.Crawl.GetPlugins()
	c.harvester.Extractor, err = c.openPlugin(ctx, wanted[0], c.settings.GetExtractor(), s.Topic)
	if err != nil {
		return err
	}
	c.harvester.Classifier, err = c.openPlugin(ctx, wanted[1], c.settings.GetClassifier(), s.Topic)
	if err != nil {
		return err
	}
	if c.settings.GetPdf() && pdf.Check() != nil {
		return pdf.ErrNoProgram
	}
	if job.MayRender(c.settings.CrawlSettings) {
		return c.Browser.Check()
	}
	return nil
}

// openPlugin starts the plugin in a file, which must give the same name and version as the coordinator's.
func (c *consumer) openPlugin(
	ctx context.Context, wanted *furrowv1.PluginInfo, file string, topic *pluginv1.Topic,
) (*pluginhost.Slot, error) {
	kind := wanted.GetKind()
	path, err := c.Plugins.Find(kind, file)
	if err != nil {
		return nil, fmt.Errorf("it lacks the %s %s: %w", pluginhost.KindName(kind), wanted.GetName(), err)
	}
	slot, err := c.Plugins.Open(ctx, pluginhost.Spec{Kind: kind, Path: path, Topic: topic, OnWorker: true})
	if err != nil {
		return nil, err
	}
	if has := slot.Process().Info; !proto.Equal(has, wanted) {
		slot.Close()
		return nil, fmt.Errorf("the crawl needs %s %s, and it has %s %s",
			wanted.GetName(), wanted.GetVersion(), has.GetName(), has.GetVersion())
	}
	return slot, nil
}

func (c *consumer) close() {
	c.jobs.Wait()
	for _, slot := range []*pluginhost.Slot{c.harvester.Extractor, c.harvester.Classifier} {
		if slot != nil {
			slot.Close()
		}
	}
}

// pull claims a batch whenever there is room for one.
func (c *consumer) pull(ctx, working context.Context) {
	var tickets jetstream.Consumer
	for c.capacity.Acquire(ctx, maxBatch) == nil {
		c.capacity.Release(maxBatch) // it is not kept while waiting, or an idle crawl would take it from the others
		var ticket jetstream.Msg
		var err error
		if tickets == nil {
			tickets, err = c.link.js.Consumer(ctx, c.link.name, c.queue)
		}
		if err == nil {
			ticket, err = tickets.Next(jetstream.FetchMaxWait(heartbeatEvery))
		}
		switch {
		case errors.Is(err, nats.ErrTimeout):
		case err != nil:
			tickets = nil
			sleep(ctx, heartbeatEvery/5)
		case c.capacity.Acquire(ctx, maxBatch) != nil:
			_ = ticket.Nak()
		default:
			_ = ticket.Ack() // if the claim fails, the coordinator sends another
			jobs, _ := read[[]leasedJob](working, c.Worker, string(ticket.Data()))
			c.capacity.Release(int64(maxBatch - len(jobs)))
			for _, j := range jobs {
				c.start(working, j)
			}
		}
	}
}

func (c *consumer) start(working context.Context, leased leasedJob) {
	ctx, answered, release := c.hold(working, leased.Lease)
	j := leased.Job
	j.Settings = c.settings
	c.jobs.Go(func() {
		defer c.capacity.Release(1)
		defer release()
		j.Reservation = c.Fetcher.Memory().Reserve()
		defer j.Reservation.Release()
		c.send(working, leased.Lease, encode(c.do(ctx, j, answered)))
	})
}

// do returns nil to give the lease back.
func (c *consumer) do(ctx context.Context, j job.Job, answered func()) *job.Result {
	if err := c.models.complete(ctx, c.Worker, c.queue, j.Revision.GetModel()); err != nil {
		c.Log.Warn("giving a lease back", "cause", err)
		return nil
	}
	result, err := c.harvester.Do(ctx, j, func(*job.Answer) { answered() })
	switch {
	case ctx.Err() != nil:
		return nil
	case err != nil:
		c.fail(err)
		return nil
	case j.Purpose != job.Robots:
		result.CPU, result.Memory = c.meter.Read()
	}
	return result
}

// send keeps trying for as long as the lease can last.
func (w *Worker) send(ctx context.Context, lease string, data []byte) {
	giveUpAt := time.Now().Add(leaseLife)
	for offset := 0; offset < len(data) && time.Now().Before(giveUpAt); {
		part := data[offset:min(offset+w.link.chunkSize(), len(data))]
		request := chunk{Worker: w.name, ID: lease, Offset: offset, Size: len(data), Data: part}
		wanted, err := call[bool](ctx, w.link, "result", request)
		if err != nil && sleep(ctx, heartbeatEvery/5) {
			continue
		}
		if !wanted {
			return
		}
		offset += len(part)
		giveUpAt = time.Now().Add(leaseLife)
	}
}

// read gets a queue's spec or claims a batch, chunk by chunk.
func read[T any](ctx context.Context, w *Worker, id string) (message T, _ error) {
	var data []byte
	for {
		reply, err := call[chunk](ctx, w.link, "read", chunk{Worker: w.name, ID: id, Offset: len(data)})
		if err != nil {
			return message, err
		}
		if len(reply.Data) == 0 {
			return message, errors.New("it is closed, or another worker's")
		}
		data = append(data, reply.Data...)
		if len(data) >= reply.Size {
			return decode[T](data)
		}
	}
}
