package api

import (
	"cmp"
	"context"
	"math"
	"strconv"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/archive"
)

// firstBriefingStories bounds the briefing that has all that was stored before its consumer began.
const firstBriefingStories = 200

// GetBriefing reads the consumer's stream to its end, so briefings have just the articles that a stream would send.
func (s *service) GetBriefing(
	ctx context.Context, req *furrowv1.GetBriefingRequest,
) (*furrowv1.GetBriefingResponse, error) {
	if err := checkConsumerName("consumer", req.GetConsumer()); err != nil {
		return nil, err
	}
	r, err := s.openReader(ctx, &furrowv1.StreamArticlesRequest{
		Consumer: req.GetConsumer(), Filter: req.GetFilter(), DistinctUrls: true,
	})
	if err != nil {
		return nil, err
	}
	consumer, err := s.db.Consumer(req.GetConsumer())
	if err != nil {
		return nil, err
	}
	ids, earliest, err := r.readForBriefing(ctx)
	if err != nil {
		return nil, err
	}
	since, limit := consumer.BriefedAt, math.MaxInt32
	switch {
	case since.IsZero() && consumer.FromNow:
		since = consumer.StartedAt
	case since.IsZero():
		since, limit = earliest, firstBriefingStories
	}
	digest := &furrowv1.Digest{Since: timestamppb.New(since), Until: timestamppb.New(s.db.Now())}
	err = archive.Brief(ctx, s.db, digest, ids, r.filter.GetCrawl(), limit)
	return &furrowv1.GetBriefingResponse{Digest: digest, Cursor: s.db.CursorAt(r.position)}, err
}

// readForBriefing lists the articles up to the stream's end with their copies, and says when the earliest was found.
// A late copy of an article that an earlier briefing had is left out, or it would bring that story back.
func (r *reader) readForBriefing(ctx context.Context) (ids []int64, earliest time.Time, _ error) {
	wantsCopies := r.filter.GetIncludeDuplicates()
	r.filter = proto.CloneOf(r.filter)
	r.filter.IncludeDuplicates = true
	earliest = r.db.Now()
	originalOf := map[string]string{}
	for more := true; more; {
		batch, err := r.next(ctx)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, earliest, err
		}
		for _, entry := range batch.Entries {
			originalOf[entry.Article.GetId()] = cmp.Or(entry.Article.GetDuplicateOf(), entry.Article.GetId())
			if found := entry.Article.GetFirstSeenAt().AsTime(); found.Before(earliest) {
				earliest = found
			}
		}
		more = batch.More
	}
	for id, original := range originalOf {
		if wantsCopies || originalOf[original] != "" {
			number, _ := strconv.ParseInt(id, 10, 64) // the store wrote it
			ids = append(ids, number)
		}
	}
	return ids, earliest, nil
}
