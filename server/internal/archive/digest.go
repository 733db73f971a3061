package archive

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store"
)

const (
	day            = 24 * time.Hour
	defaultStories = 50
)

// Digest gives a page of the stories of a period, by category. The request's filter must have been checked.
func Digest(ctx context.Context, db *store.Store, req *furrowv1.GetDigestRequest) (*furrowv1.Digest, error) {
	filter := withCopies(req.GetFilter())
	digest := &furrowv1.Digest{Until: cmp.Or(filter.GetUntil(), timestamppb.New(db.Now())), Offset: req.GetOffset()}
	until := digest.GetUntil().AsTime()
	digest.Since = cmp.Or(filter.GetSince(), timestamppb.New(until.Add(-day)))

	var delivered store.Span
	filter.Since, filter.Until = digest.GetSince(), digest.GetUntil()
	if !req.GetByPublication() {
		delivered = store.Span{Since: digest.GetSince().AsTime(), Until: until}
		filter.Since, filter.Until = nil, nil
	}
	if err := catchUp(ctx, db); err != nil {
		return nil, err
	}
	members, err := db.Members(filter, delivered, MaxItems+1)
	if err != nil {
		return nil, err
	}
	stories := rank(byStory(members[:min(len(members), MaxItems)]), until)
	digest.StoryCount, digest.Truncated = int32(len(stories)), len(members) > MaxItems

	var page []*furrowv1.DigestStory
	from := int(req.GetOffset())
	for i := from; i < min(len(stories), from+int(cmp.Or(req.GetLimit(), defaultStories))); i++ {
		entry, err := describer{db, filter.GetCrawl()}.describe(stories[i])
		if errors.Is(err, store.ErrNotFound) {
			continue
		} else if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		entry.Rank = int32(i + 1)
		page = append(page, entry)
	}
	digest.Sections = byCategory(page)
	return digest, nil
}

// rank puts first the stories that the most outlets have.
func rank(stories []coverage, now time.Time) []*ranked {
	all := make([]*ranked, len(stories))
	for i, c := range stories {
		all[i] = newRanked(c)
	}
	slices.SortFunc(all, func(a, b *ranked) int {
		return cmp.Or(
			cmp.Compare(b.outlets, a.outlets),
			cmp.Compare(b.freshRelevance(now), a.freshRelevance(now)),
			cmp.Compare(b.lead.ID, a.lead.ID))
	})
	return all
}

func byCategory(stories []*furrowv1.DigestStory) (sections []*furrowv1.DigestSection) {
	for _, story := range stories {
		category := story.GetArticle().GetCategory()
		i := slices.IndexFunc(sections, func(s *furrowv1.DigestSection) bool {
			return strings.EqualFold(s.GetCategory(), category)
		})
		if i < 0 {
			i = len(sections)
			sections = append(sections, &furrowv1.DigestSection{Category: category})
		}
		sections[i].Stories = append(sections[i].Stories, story)
	}
	return sections
}
