// Package forward sends the stream on to other systems. A forwarder is an ordinary named consumer: it sends the
// events in order, and acknowledges them once the destination has accepted them.
package forward

import (
	"context"
	"errors"
	"fmt"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// Output says which events go where.
type Output struct {
	Consumer string
	// To is the destination's URL.
	To string
	// Secret signs webhooks. Password stands in for the one in To.
	Secret, Password string
	Filter           *furrowv1.ArticleFilter
	Follow, Changes  bool
	// FromNow starts a new consumer at the stream's end, and spares it old articles that are found later.
	FromNow bool
	// Digest is the time of day, as in 07:00, of a briefing that is sent in place of the events.
	Digest string
	// Slack has a webhook get Slack's message format.
	Slack bool
	// Rejects is the file for events that the destination refuses for good. Without it, such an event ends Run.
	Rejects string
}

// Forwarder runs one output.
type Forwarder struct {
	Output
	target        target
	to            destination
	schedule      schedule
	say           func(format string, args ...any)
	sent, refused int64
	// coordinator is nil before Run.
	coordinator *client.Client
	// fault is the failure of the last call to the destination, if it failed.
	fault error
}

// New checks an output, and connects to nothing yet. Lines for the user go to say.
func New(o Output, say func(format string, args ...any)) (*Forwarder, error) {
	target, err := parseTarget(o)
	if err != nil {
		return nil, err
	}
	to, err := newDestination(target, o)
	if err != nil {
		return nil, errors.New(target.redact(err.Error()))
	}
	f := &Forwarder{Output: o, target: target, to: to, say: say}
	_, takesBriefings := to.(briefer)
	switch {
	case o.Digest != "" && !takesBriefings:
		err = errors.New("--digest needs the URL of a mail server, Slack or a webhook")
	case o.Digest != "" && (o.Changes || o.Rejects != ""):
		err = errors.New("--digest sends no single events, so it cannot go with --changes or --rejects")
	case o.Digest != "":
		f.schedule, err = parseSchedule(o.Digest, time.Local)
	case o.Rejects != "":
		err = appendTo(o.Rejects, nil) // not only once it is needed, perhaps weeks later
	}
	return f, err
}

// Run forwards until the stream ends, ctx does, or a fault comes up that waiting cannot cure.
func (f *Forwarder) Run(ctx context.Context, c *client.Client) error {
	defer f.to.close()
	f.coordinator = c
	reply, err := c.RegisterConsumer(ctx, &furrowv1.RegisterConsumerRequest{Name: f.Consumer, FromNow: f.FromNow})
	if err != nil {
		return err
	}
	err = f.run(ctx, reply.GetConsumer())
	switch {
	case err != nil && ctx.Err() == nil:
		f.report(ctx, err, true)
	case err != nil && f.fault != nil:
		f.report(ctx, f.fault, true)
	}
	return f.withAdvice(err)
}

func (f *Forwarder) run(ctx context.Context, consumer *furrowv1.Consumer) error {
	if err := f.retry(ctx, f.to.connect); err != nil {
		return err
	}
	if hook, ok := f.to.(*webhook); ok && hook.signer == nil {
		f.log("events go unsigned, since FURROW_WEBHOOK_SECRET is not set")
	}
	if f.Digest != "" {
		return f.runBriefings(ctx, consumer)
	}
	f.noteStart(consumer)
	return f.runEvents(ctx)
}

func (f *Forwarder) runEvents(ctx context.Context) error {
	request, err := f.begin(ctx)
	if err != nil {
		return err
	}
	limit := 1
	if _, ok := f.to.(batcher); ok {
		limit = batchSize
	}
	for messages, err := range f.coordinator.Batches(ctx, request, limit) {
		if err == nil {
			err = f.handle(ctx, messages)
		}
		if err != nil {
			return err
		}
	}
	f.log("sent %s to %s", output.Count(f.sent, "event"), f.target)
	if f.refused > 0 {
		f.log("put %s in %s", output.Count(f.refused, "refused event"), f.Rejects)
	}
	return nil
}

// begin finds the position to start from.
func (f *Forwarder) begin(ctx context.Context) (*furrowv1.StreamArticlesRequest, error) {
	request := &furrowv1.StreamArticlesRequest{
		Consumer: f.Consumer, Filter: f.Filter, Follow: f.Follow, IncludeChanges: f.Changes, IncludeProgress: true,
	}
	if m, ok := f.to.(mirror); ok {
		// A large table takes longer than the time limit of an attempt.
		if err := f.retry(ctx, func(context.Context) error { return m.upgrade(ctx) }); err != nil {
			return nil, err
		}
		request.After = m.position()
		request.IncludeChanges = true
		request.IncludeRelations = true
	}
	// A program that follows changes needs each crawl's article, or the retraction of one would leave it with none.
	request.DistinctUrls = !f.Filter.GetIncludeDuplicates() && (!request.GetIncludeChanges() || isForPeople(f.to))
	if request.GetAfter() != "" {
		f.log("going on from the position in %s, unless the consumer has been reset", cursorTable)
	}
	if f.Follow {
		f.log("forwarding to %s", f.target)
	}
	return request, nil
}

// withAdvice adds the way out to an error about a position that the stream no longer has.
func (f *Forwarder) withAdvice(err error) error {
	if status.Code(err) != codes.OutOfRange {
		return err
	}
	advice := "run `furrow consumers reset " + output.ShellQuote(f.Consumer) + "`"
	if _, ok := f.to.(mirror); ok {
		advice += "; if several databases fill the table, give each a consumer name of its own"
	}
	return fmt.Errorf("%s. To start from the oldest event there is, %s", status.Convert(err).Message(), advice)
}

func (f *Forwarder) log(format string, args ...any) {
	f.say("%s: %s", f.Consumer, fmt.Sprintf(format, args...))
}
