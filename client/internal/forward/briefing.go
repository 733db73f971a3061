package forward

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// storiesPerMessage keeps a mail or a post to a size that servers take.
const storiesPerMessage = 500

// briefer is a destination that takes briefings too.
type briefer interface {
	// split divides a digest into parts that each fit a message.
	split(digest *furrowv1.Digest) []*furrowv1.Digest
	sendBriefing(ctx context.Context, b briefing) error
}

// briefing is one message of a digest, with at least one story.
type briefing struct {
	*furrowv1.Digest
	id, title string
}

// runBriefings sends one now, or with Follow one each day. What each covers goes by the consumer's position in the
// stream and by no clock, so nothing falls between two of them.
func (f *Forwarder) runBriefings(ctx context.Context, consumer *furrowv1.Consumer) error {
	if !f.Follow {
		return f.brief(ctx, time.Now())
	}
	if _, err := f.getBriefing(ctx); err != nil { // a wrong filter shows now, and not tomorrow morning
		return err
	}
	last := cmp.Or(consumer.GetBriefedAt(), consumer.GetStartedAt(), timestamppb.Now()).AsTime()
	for {
		f.log("the next briefing to %s is due on %s", f.target,
			f.schedule.due(last, time.Now()).Format("2 Jan at 15:04 MST"))
		if err := f.schedule.wait(ctx, last); err != nil {
			return err
		}
		last = time.Now()
		if err := f.brief(ctx, last); err != nil {
			return err
		}
	}
}

func (f *Forwarder) brief(ctx context.Context, now time.Time) error {
	reply, err := f.getBriefing(ctx)
	if err != nil {
		return err
	}
	to, digest := f.to.(briefer), reply.GetDigest()
	parts := to.split(digest)
	for i, part := range parts {
		sum := sha256.Sum256(fmt.Appendf(nil, "%q %s %d", f.Consumer, reply.GetCursor(), i))
		b := briefing{Digest: part, id: fmt.Sprintf("dig_%x", sum[:16]), title: f.Consumer + now.Format(", 2 Jan")}
		if len(parts) > 1 {
			b.title += fmt.Sprintf(" (%d of %d)", i+1, len(parts))
		}
		if err := f.retry(ctx, func(ctx context.Context) error { return to.sendBriefing(ctx, b) }); err != nil {
			return err
		}
	}
	if len(parts) == 0 {
		f.log("nothing is new, so no briefing was sent")
	} else {
		f.log("sent %d of %d stories to %s in %s", len(storiesOf(digest)), digest.GetStoryCount(), f.target,
			output.Count(int64(len(parts)), "message"))
	}
	sent := &furrowv1.AcknowledgeRequest{
		Consumer: f.Consumer, Cursor: reply.GetCursor(), BriefedAt: timestamppb.New(now),
	}
	lasting, cancel := withGrace(ctx)
	defer cancel()
	_, err = callPatiently(lasting, f.coordinator.Acknowledge, sent)
	if status.Code(err) == codes.Aborted { // the consumer was reset meanwhile, and that holds
		return nil
	}
	return err
}

func (f *Forwarder) getBriefing(ctx context.Context) (*furrowv1.GetBriefingResponse, error) {
	request := &furrowv1.GetBriefingRequest{Consumer: f.Consumer, Filter: f.Filter}
	return callPatiently(ctx, f.coordinator.GetBriefing, request)
}

// callPatiently waits out a restart of the coordinator.
func callPatiently[Request, Reply any](
	ctx context.Context, call func(context.Context, Request, ...grpc.CallOption) (Reply, error), request Request,
) (Reply, error) {
	for failures := 0; ; failures++ {
		reply, err := call(ctx, request, grpc.WaitForReady(true), grpc.MaxCallRecvMsgSize(math.MaxInt32))
		if err != nil && ctx.Err() != nil {
			return reply, ctx.Err()
		}
		if code := status.Code(err); code != codes.Unavailable && code != codes.Canceled {
			return reply, err
		}
		select {
		case <-time.After(pauseAfter(failures, err)):
		case <-ctx.Done():
		}
	}
}

// storiesOf lists a digest's stories by rank.
func storiesOf(digest *furrowv1.Digest) (stories []*furrowv1.DigestStory) {
	for _, section := range digest.GetSections() {
		stories = append(stories, section.GetStories()...)
	}
	slices.SortStableFunc(stories, func(a, b *furrowv1.DigestStory) int {
		return cmp.Compare(a.GetRank(), b.GetRank())
	})
	return stories
}

// splitDigest fills parts with stories by rank, each up to a sum of their sizes. An empty digest has no parts.
func splitDigest(
	digest *furrowv1.Digest, limit int, sizeOf func(*furrowv1.DigestStory) int,
) (parts []*furrowv1.Digest) {
	partOf, filled := map[*furrowv1.DigestStory]*furrowv1.Digest{}, 0
	for i, story := range storiesOf(digest) {
		size := sizeOf(story)
		if i == 0 || filled+size > limit {
			filled = 0
			parts = append(parts, &furrowv1.Digest{
				Since: digest.GetSince(), Until: digest.GetUntil(),
				StoryCount: digest.GetStoryCount(), Offset: int32(i),
			})
		}
		filled += size
		partOf[story] = parts[len(parts)-1]
	}
	for _, section := range digest.GetSections() {
		pieces := map[*furrowv1.Digest]*furrowv1.DigestSection{}
		for _, story := range section.GetStories() {
			part := partOf[story]
			if pieces[part] == nil {
				pieces[part] = &furrowv1.DigestSection{Category: section.GetCategory()}
				part.Sections = append(part.Sections, pieces[part])
			}
			pieces[part].Stories = append(pieces[part].Stories, story)
		}
	}
	return parts
}

func oneEach(*furrowv1.DigestStory) int { return 1 }
