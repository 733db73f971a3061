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
	digest.Truncated = len(members) > MaxItems
	limit := int(cmp.Or(req.GetLimit(), defaultStories))
	return digest, describer{db, filter.GetCrawl()}.fill(ctx, digest, members[:min(len(members), MaxItems)], limit)
}

// Brief fills a digest with up to limit of the stories of some articles. With a crawl, first reports are of that crawl.
func Brief(ctx context.Context, db *store.Store, digest *furrowv1.Digest, ids []int64, crawl string, limit int) error {
	if err := catchUp(ctx, db); err != nil {
		return err
	}
	members, err := db.MembersAmong(ids)
	if err != nil {
		return err
	}
	return describer{db, crawl}.fill(ctx, digest, members, limit)
}

// fill gives a digest up to limit of the members' stories, from its offset on.
func (d describer) fill(ctx context.Context, digest *furrowv1.Digest, members []*store.Member, limit int) error {
	stories := rank(byStory(members), digest.GetUntil().AsTime())
	digest.StoryCount = int32(len(stories))
	var page []*furrowv1.DigestStory
	from := int(digest.GetOffset())
	for i := from; i < min(len(stories), from+limit); i++ {
		entry, err := d.describe(stories[i])
		if errors.Is(err, store.ErrNotFound) {
			continue
		} else if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		entry.Rank = int32(i + 1)
		page = append(page, entry)
	}
	digest.Sections = byCategory(page)
	return nil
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
