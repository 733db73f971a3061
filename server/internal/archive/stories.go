package archive

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/archive/story"
	"github.com/furrow/furrow/server/internal/store"
)

const maxOtherSources = 20

// coverage is the articles of one story that were asked for, the earliest first.
type coverage []*store.Member

// catchUp groups the latest articles. On a full disk they stay stories of their own, which is better than no answer.
func catchUp(ctx context.Context, db *store.Store) error {
	if _, err := story.CatchUp(ctx, db); !errors.Is(err, store.ErrFull) {
		return err
	}
	return nil
}

func byStory(members []*store.Member) (stories []coverage) {
	slices.SortFunc(members, func(a, b *store.Member) int {
		return cmp.Or(a.PublishedBy.Compare(b.PublishedBy), cmp.Compare(a.ID, b.ID))
	})
	places := map[int64]int{}
	for _, member := range members {
		if _, met := places[member.Story]; !met {
			places[member.Story] = len(stories)
			stories = append(stories, nil)
		}
		stories[places[member.Story]] = append(stories[places[member.Story]], member)
	}
	return stories
}

// distinct keeps the first of the members that have the same key.
func distinct[K comparable](members coverage, key func(*store.Member) K) (kept coverage) {
	met := map[K]bool{}
	for _, member := range members {
		if !met[key(member)] {
			met[key(member)] = true
			kept = append(kept, member)
		}
	}
	return kept
}

// ranked is a story with what decides its place in a digest.
type ranked struct {
	// sources has a page once, even if two crawls found it. Originals has each text once, from whoever had it first.
	sources, originals coverage
	lead               *store.Member
	outlets            int
}

func newRanked(members coverage) *ranked {
	r := &ranked{sources: distinct(members, func(m *store.Member) string { return m.URL })}
	r.originals = distinct(r.sources, func(m *store.Member) int64 { return m.Wording })
	r.outlets = len(distinct(r.originals, func(m *store.Member) string { return m.Site }))
	r.lead = slices.MaxFunc(r.originals, func(a, b *store.Member) int { return cmp.Compare(a.Relevance, b.Relevance) })
	return r
}

func (r *ranked) latest() *store.Member { return r.originals[len(r.originals)-1] }

// freshRelevance is halved for a story that is a day old.
func (r *ranked) freshRelevance(now time.Time) float64 {
	return r.lead.Relevance / (1 + max(0, float64(now.Sub(r.latest().PublishedBy)))/float64(day))
}

// describer writes the entries of stories.
type describer struct {
	db    *store.Store
	crawl string
}

// describe returns store.ErrNotFound if the lead article has been removed meanwhile.
func (d describer) describe(r *ranked) (*furrowv1.DigestStory, error) {
	lead, err := d.db.Article(r.lead.ID)
	if err != nil {
		return nil, err
	}
	entry := &furrowv1.DigestStory{
		Id: strconv.FormatInt(r.lead.Story, 10), Headline: r.latest().Headline, Outlets: int32(r.outlets),
		Article: brief(lead), Summary: summaryOf(lead), OtherSourceCount: int32(len(r.sources) - 1),
	}
	for _, member := range r.sources {
		if member == r.lead || len(entry.GetOtherSources()) == maxOtherSources {
			continue
		}
		source, article, err := d.source(member)
		if errors.Is(err, store.ErrNotFound) {
			continue
		} else if err != nil {
			return nil, err
		}
		source.Copy = !slices.Contains(r.originals, member)
		entry.OtherSources = append(entry.OtherSources, source)
		if entry.GetSummary() == "" {
			entry.Summary = summaryOf(article)
		}
	}
	first, err := d.db.FirstReport(r.lead.Story, d.crawl)
	if err != nil {
		return nil, err
	}
	if entry.FirstReport, _, err = d.source(cmp.Or(first, r.sources[0])); err != nil {
		return nil, err
	}
	entry.Article.SiteName, err = d.outletName(r.lead, lead)
	return entry, err
}

func (d describer) source(member *store.Member) (*furrowv1.DigestSource, *furrowv1.Article, error) {
	a, err := d.db.Article(member.ID)
	if err != nil {
		return nil, nil, err
	}
	name, err := d.outletName(member, a)
	return &furrowv1.DigestSource{
		ArticleId: a.GetId(), Url: a.GetUrl(), Site: a.GetSite(), Headline: a.GetHeadline(), Name: name,
		PublishedAt: a.GetPublishedAt(), PublishedTimeKnown: a.GetPublishedTimeKnown(),
	}, a, err
}

// outletName asks for the labels of the site, since the article's own may be those of an aggregator that listed it.
func (d describer) outletName(member *store.Member, a *furrowv1.Article) (string, error) {
	labels, err := d.db.Labels(member.CrawlID, member.Site)
	for _, heading := range [...]string{
		"name", "source name", "site name", "outlet name", "title", "outlet", "publication", "newspaper", "source",
		"nom", "nombre", "nome", "naam", "titel", "titre",
	} {
		if labels[heading] != "" {
			return labels[heading], err
		}
	}
	return cmp.Or(a.GetSiteName(), a.GetSite()), err
}

func brief(a *furrowv1.Article) *furrowv1.Article {
	return &furrowv1.Article{
		Id: a.GetId(), Uid: a.GetUid(), Crawl: a.GetCrawl(), Url: a.GetUrl(), Site: a.GetSite(),
		Headline: a.GetHeadline(), Summary: a.GetSummary(), Thumbnail: a.GetThumbnail(), Language: a.GetLanguage(),
		Category: a.GetCategory(), Relevance: a.GetRelevance(), Score: a.GetScore(), FirstSeenAt: a.GetFirstSeenAt(),
		PublishedAt: a.GetPublishedAt(), PublishedTimeKnown: a.GetPublishedTimeKnown(),
	}
}

// withCopies gives a filter that is the caller's own to change, and lets all of a story's articles through.
func withCopies(filter *furrowv1.ArticleFilter) *furrowv1.ArticleFilter {
	filter = proto.CloneOf(cmp.Or(filter, &furrowv1.ArticleFilter{}))
	filter.IncludeDuplicates, filter.FirstReports = true, false
	return filter
}
