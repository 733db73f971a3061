package archive

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/furrow/furrow/plugins/sdk/analysis"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/archive/cluster"
	"github.com/furrow/furrow/server/internal/store"
)

const (
	day = 24 * time.Hour
	// maxDigestArticles bounds the time and memory of one digest.
	maxDigestArticles = 20_000
	maxOtherSources   = 20
)

// period holds the articles of a digest, without their texts.
type period struct {
	since, until time.Time
	originals    []*furrowv1.Article
	// words has the text of each original, and copies the duplicates by their original's id.
	words     cluster.Corpus
	copies    map[string][]*furrowv1.Article
	truncated bool
}

// Digest gives up to limit of the best stories that were delivered in the filter's period, by category.
func Digest(ctx context.Context, db *store.Store, filter *furrowv1.ArticleFilter, limit int) (*furrowv1.Digest, error) {
	p := &period{until: db.Now(), copies: map[string][]*furrowv1.Article{}}
	if filter.GetUntil() != nil {
		p.until = filter.GetUntil().AsTime()
	}
	p.since = p.until.Add(-day)
	if filter.GetSince() != nil {
		p.since = filter.GetSince().AsTime()
	}
	if err := p.read(ctx, db, filter); err != nil {
		return nil, err
	}
	stories, err := p.stories(ctx)
	if err != nil {
		return nil, err
	}
	return &furrowv1.Digest{
		Since: timestamppb.New(p.since), Until: timestamppb.New(p.until), StoryCount: int32(len(stories)),
		Sections: byCategory(stories[:min(len(stories), limit)]), Truncated: p.truncated,
	}, nil
}

func (p *period) read(ctx context.Context, db *store.Store, filter *furrowv1.ArticleFilter) error {
	undated := proto.CloneOf(cmp.Or(filter, &furrowv1.ArticleFilter{}))
	undated.Since, undated.Until, undated.IncludeDuplicates = nil, nil, true
	count := 0
	for entry, err := range db.Delivered(p.since, p.until, undated) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if count == maxDigestArticles {
			p.truncated = true
			break
		}
		count++
		p.add(entry.Article, analysis.LanguageUnlessKnown(entry.Article.GetLanguage(), entry.Article.GetText()))
	}
	return nil
}

func (p *period) add(a *furrowv1.Article, language string) {
	brief := &furrowv1.Article{
		Id: a.GetId(), Uid: a.GetUid(), Crawl: a.GetCrawl(), Url: a.GetUrl(),
		Site: a.GetSite(), SiteName: a.GetSiteName(),
		Headline: a.GetHeadline(), Summary: a.GetSummary(), Thumbnail: a.GetThumbnail(), Language: a.GetLanguage(),
		Category: a.GetCategory(), Relevance: a.GetRelevance(), Score: a.GetScore(), FirstSeenAt: a.GetFirstSeenAt(),
		PublishedAt: a.GetPublishedAt(), PublishedTimeKnown: a.GetPublishedTimeKnown(),
	}
	if original := a.GetDuplicateOf(); original != "" {
		p.copies[original] = append(p.copies[original], brief)
		return
	}
	p.originals = append(p.originals, brief)
	p.words.Add(a.GetHeadline(), a.GetText(), language)
}

// stories gives the best first.
func (p *period) stories(ctx context.Context) ([]*furrowv1.DigestStory, error) {
	tree, err := p.words.Stories(ctx)
	if err != nil {
		return nil, err
	}
	levels, err := tree.Levels(ctx)
	if err != nil {
		return nil, err
	}
	var stories []*furrowv1.DigestStory
	for _, group := range tree.Cut(cluster.StoryLevel(levels)) {
		var reports []*furrowv1.Article
		for _, member := range group.Members {
			reports = append(reports, p.originals[member])
		}
		stories = append(stories, p.storyOf(reports))
	}
	slices.SortStableFunc(stories, func(a, b *furrowv1.DigestStory) int {
		return cmp.Or(
			cmp.Compare(b.GetArticle().GetScore(), a.GetArticle().GetScore()),
			cmp.Compare(b.GetOtherSourceCount(), a.GetOtherSourceCount()),
			bestFirst(a.GetArticle(), b.GetArticle()))
	})
	return stories, nil
}

func bestFirst(a, b *furrowv1.Article) int {
	return cmp.Or(cmp.Compare(b.GetScore(), a.GetScore()), cmp.Compare(b.GetRelevance(), a.GetRelevance()))
}

func (p *period) storyOf(reports []*furrowv1.Article) *furrowv1.DigestStory {
	slices.SortStableFunc(reports, bestFirst)
	all := slices.Clone(reports)
	for _, report := range reports {
		all = append(all, p.copies[report.GetId()]...)
	}
	story := &furrowv1.DigestStory{Article: all[0]}
	listed := map[string]bool{all[0].GetUrl(): true} // two crawls may have found one page
	for _, a := range all {
		if listed[a.GetUrl()] {
			continue
		}
		listed[a.GetUrl()] = true
		story.OtherSourceCount++
		if len(story.GetOtherSources()) < maxOtherSources {
			story.OtherSources = append(story.OtherSources, &furrowv1.DigestSource{
				ArticleId: a.GetId(), Url: a.GetUrl(), Site: a.GetSite(), Headline: a.GetHeadline(),
			})
		}
	}
	return story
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
