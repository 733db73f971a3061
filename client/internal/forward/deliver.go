package forward

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// batchSize is the most events that a broker or a table gets at a time.
const batchSize = 200

// handle takes a batch of the stream, whose last message may be a progress mark.
func (f *Forwarder) handle(ctx context.Context, messages []*event) error {
	events := slices.DeleteFunc(slices.Clone(messages), f.isPassedOver)
	for len(events) > 0 {
		n := distinctArticles(events)
		if stuck, err := f.deliver(ctx, events[:n]); err != nil {
			f.acknowledgeAll(ctx, messages[:slices.Index(messages, stuck)])
			return err
		}
		events = events[n:]
	}
	last := messages[len(messages)-1]
	if last.GetArticle() == nil {
		f.checkForReset(ctx)
	}
	m, ok := f.to.(mirror)
	if !ok || m.position() == last.GetCursor() {
		return nil
	}
	return f.retry(ctx, func(ctx context.Context) error { return m.pass(ctx, last.GetCursor()) })
}

// isPassedOver spares people one message for each article of a deleted crawl. Those come without a text.
func (f *Forwarder) isPassedOver(message *event) bool {
	return message.GetArticle() == nil ||
		isForPeople(f.to) && isRetraction(message) && message.GetArticle().GetText() == ""
}

// distinctArticles counts the events before the first that is of an earlier one's article.
// Sent together, no event can overtake another of its article, even if only some of them fail.
func distinctArticles(events []*event) int {
	seen := map[string]bool{}
	for i, e := range events {
		if seen[e.GetArticle().GetUid()] {
			return i
		}
		seen[e.GetArticle().GetUid()] = true
	}
	return len(events)
}

// deliver sends events or sets them aside. With an error, it gives the first for which it has done neither.
func (f *Forwarder) deliver(ctx context.Context, events []*event) (stuck *event, err error) {
	err = f.retry(ctx, func(ctx context.Context) error {
		got, err := f.send(ctx, events)
		if got.repeats > 0 {
			f.log("%s dropped %s that it already had", f.target, output.Count(int64(got.repeats), "event"))
		}
		f.sent += int64(len(events) - len(got.left) - got.repeats)
		events = got.left
		return err
	})
	switch {
	case err == nil:
		return nil, nil
	case !errors.Is(err, errRefused):
		return events[0], err
	case len(events) == 1:
		return events[0], f.setAside(events[0], err)
	}
	// One event can have its whole batch refused, so halving finds it.
	for half := range slices.Chunk(events, (len(events)+1)/2) {
		if stuck, err := f.deliver(ctx, half); err != nil {
			return stuck, err
		}
	}
	return nil, nil
}

func (f *Forwarder) send(ctx context.Context, events []*event) (receipt, error) {
	if to, ok := f.to.(batcher); ok {
		return to.sendBatch(ctx, events)
	}
	return allOrNone(events, f.to.(sender).send(ctx, events[0]))
}

func (f *Forwarder) setAside(e *event, refusal error) error {
	refusal = fmt.Errorf("article %s: %w", e.GetArticle().GetId(), refusal)
	if f.Rejects == "" {
		const advice = "Fix that and run the command again, or set such events aside with --rejects FILE"
		return fmt.Errorf("%w. %s", refusal, advice)
	}
	f.log("%v; it goes to %s", refusal, f.Rejects)
	line, err := lineOf(e)
	if err != nil {
		return err
	}
	f.refused++
	return appendTo(f.Rejects, append(line, '\n'))
}

// acknowledgeAll is for the part of a batch that was handled before a stop. If it fails, those events come again.
func (f *Forwarder) acknowledgeAll(ctx context.Context, handled []*event) {
	if len(handled) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopGrace)
	defer cancel()
	cursor := handled[len(handled)-1].GetCursor()
	_, _ = f.coordinator.Acknowledge(ctx, &furrowv1.AcknowledgeRequest{Consumer: f.Consumer, Cursor: cursor})
}

// checkForReset is called at each progress mark, since the stream begins with one after a reset.
func (f *Forwarder) checkForReset(ctx context.Context) {
	if _, ok := f.to.(*natsStream); !ok {
		return
	}
	for consumer := range f.coordinator.Consumers(ctx) { // after an error, the next mark makes up for it
		if consumer.GetName() == f.Consumer {
			f.noteStart(consumer)
			return
		}
	}
}

// noteStart lets NATS tell a replay after a reset, which is wanted, from a repeat after a crash.
func (f *Forwarder) noteStart(consumer *furrowv1.Consumer) {
	if n, ok := f.to.(*natsStream); ok {
		n.start = consumer.GetStartedAt().AsTime()
	}
}
