package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"google.golang.org/protobuf/proto"

	"github.com/furrow/furrow/server/internal/harvest"
	"github.com/furrow/furrow/server/internal/job"
	"github.com/furrow/furrow/server/internal/pluginhost"
)

// tryAgainAfter is when a worker looks again for the plugins that it lacked.
const tryAgainAfter = 10 * time.Second

// shift is a worker's work on one posting.
type shift struct {
	*Worker
	posting   string
	brief     *job.Settings
	harvester *harvest.Harvester
	jobs      sync.WaitGroup
	// fail ends the shift, when a plugin or the browser cannot serve at all.
	fail context.CancelCauseFunc
}

// serve takes work of a posting while taking lasts, and sees it through while lasting does.
func (w *Worker) serve(taking, lasting context.Context, posting string) {
	defer w.complain(posting, nil)
	for taking.Err() == nil {
		n, err := read[notice](taking, w, posting)
		if err != nil {
			pause(taking, pulseEvery)
			continue
		}
		ctx, fail := context.WithCancelCause(taking)
		s := &shift{Worker: w, posting: posting, fail: fail, harvester: &harvest.Harvester{Fetcher: w.Fetcher, Browser: w.Browser}}
		if err := s.equip(ctx, n); err != nil {
			fail(err)
		} else {
			w.complain(posting, nil)
			s.pull(ctx, lasting)
		}
		if s.close(); taking.Err() == nil {
			w.complain(posting, fmt.Errorf("%s: %w", n.Crawl.message.GetName(), context.Cause(ctx)))
			pause(taking, tryAgainAfter)
		}
		fail(nil)
	}
}

// equip starts the worker's own copies of the crawl's plugins, which must give the same names and versions.
func (s *shift) equip(ctx context.Context, n notice) (err error) {
	crawl := n.Crawl.message
	s.brief = job.NewSettings(crawl.GetSettings())
	open := func(index int, name string) (*pluginhost.Slot, error) {
		wanted := crawl.GetPlugins()[index]
		path, err := s.Plugins.Find(wanted.GetKind(), name)
		if err != nil {
			return nil, fmt.Errorf("it lacks the %s %s: %w", pluginhost.KindName(wanted.GetKind()), wanted.GetName(), err)
		}
		slot, err := s.Plugins.Open(ctx, pluginhost.Spec{Kind: wanted.GetKind(), Path: path, Topic: n.Topic.message})
		if err == nil && !proto.Equal(slot.Process().Info, wanted) {
			has := slot.Process().Info
			err = fmt.Errorf("the crawl needs %s %s, and it has %s %s", wanted.GetName(), wanted.GetVersion(), has.GetName(), has.GetVersion())
		}
		return slot, err
	}
	if s.harvester.Extractor, err = open(0, s.brief.GetExtractor()); err == nil {
		s.harvester.Classifier, err = open(1, s.brief.GetClassifier())
	}
	if err == nil && job.MayRender(s.brief.CrawlSettings) {
		err = s.Browser.Check()
	}
	return err
}

func (s *shift) close() {
	s.jobs.Wait()
	for _, slot := range []*pluginhost.Slot{s.harvester.Extractor, s.harvester.Classifier} {
		if slot != nil {
			slot.Close()
		}
	}
}

// pull claims a batch whenever there is room for one.
func (s *shift) pull(ctx, lasting context.Context) {
	var queue jetstream.Consumer
	for s.room.Acquire(ctx, maxBatch) == nil {
		s.room.Release(maxBatch) // it is not kept while waiting, or an idle crawl would take it from the others
		var ticket jetstream.Msg
		var err error
		if queue == nil {
			queue, err = s.link.js.Consumer(ctx, s.link.name, s.posting)
		}
		if err == nil {
			ticket, err = queue.Next(jetstream.FetchMaxWait(pulseEvery))
		}
		switch {
		case errors.Is(err, nats.ErrTimeout):
		case err != nil:
			queue = nil
			pause(ctx, pulseEvery/5)
		case s.room.Acquire(ctx, maxBatch) != nil:
			_ = ticket.Nak()
		default:
			_ = ticket.Ack() // if the claim fails, the coordinator sends another
			jobs, _ := read[[]wireJob](lasting, s.Worker, string(ticket.Data()))
			s.room.Release(int64(maxBatch - len(jobs)))
			for _, j := range jobs {
				s.start(lasting, j)
			}
		}
	}
}

func (s *shift) start(lasting context.Context, w wireJob) {
	ctx, answered, release := s.hold(lasting, w.Lease)
	w.Job.Settings, w.Job.Revision = s.brief, w.Revision.message
	s.jobs.Go(func() {
		defer s.room.Release(1)
		defer release()
		var outcome wireResult
		switch result, err := s.harvester.Do(ctx, w.Job, func(*job.Answer) { answered() }); {
		case ctx.Err() != nil:
		case err != nil:
			s.fail(err)
		default:
			if w.Job.Purpose != job.Robots {
				result.CPU, result.Memory = s.meter.Read()
			}
			outcome = resultToWire(result)
		}
		s.send(lasting, w.Lease, encode(outcome))
	})
}

// send keeps trying for as long as the lease can last.
func (w *Worker) send(ctx context.Context, lease string, data []byte) {
	for offset, giveUpAt := 0, time.Now().Add(leaseLife); offset < len(data) && time.Now().Before(giveUpAt); {
		part := data[offset:min(offset+w.link.pieceSize(), len(data))]
		switch wanted, err := call[bool](ctx, w.link, "result", piece{Worker: w.name, ID: lease, Offset: offset, Size: len(data), Data: part}); {
		case err == nil && wanted:
			offset, giveUpAt = offset+len(part), time.Now().Add(leaseLife)
		case err == nil || !pause(ctx, pulseEvery/5):
			return
		}
	}
}

// read gets a posting or claims a batch, piece by piece.
func read[T any](ctx context.Context, w *Worker, id string) (message T, _ error) {
	for data := []byte{}; ; {
		p, err := call[piece](ctx, w.link, "read", piece{Worker: w.name, ID: id, Offset: len(data)})
		if err != nil || len(p.Data) == 0 {
			return message, cmp.Or(err, errors.New("it is withdrawn, or another worker's"))
		}
		if data = append(data, p.Data...); len(data) >= p.Size {
			return decode[T](data)
		}
	}
}
