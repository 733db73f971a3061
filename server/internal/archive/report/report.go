// Package report draws up what a crawl has found and what that cost, as one page that loads nothing else.
package report

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"html/template"
	"slices"
	"strings"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/archive"
	"github.com/furrow/furrow/server/internal/store"
)

const (
	// The words and the stories are those of the newest articles.
	cloudArticles = 2000
	storyArticles = 5000
	listed        = 10
)

//go:embed report.html
var pageTemplate string

// Reporter reads one database.
type Reporter struct {
	DB *store.Store
	// Describe gives a crawl's state and progress.
	Describe func(*store.Crawl) (*furrowv1.Crawl, error)
	// ProcessedTexts has a crawl's classifier remove the stop words from texts.
	ProcessedTexts func(context.Context, *furrowv1.CrawlSettings, []*furrowv1.Document) []string
}

// section is the report of one crawl.
type section struct {
	*furrowv1.Crawl
	Cloud                                   template.HTML
	Categories, Sources, Scores, Rejections []bar
	Sites                                   int
	Best                                    []*furrowv1.Article
	Stories                                 []*furrowv1.Cluster
	usageSummary
}

// Page gives the report of some crawls.
func (r Reporter) Page(ctx context.Context, records []*store.Crawl) (string, error) {
	page, err := template.New("report").Funcs(functions()).Parse(pageTemplate)
	if err != nil {
		return "", fmt.Errorf("read the report's template: %w", err)
	}
	sections := make([]*section, len(records))
	for i, record := range records {
		sections[i], err = r.section(ctx, record)
		if err != nil {
			return "", err
		}
	}
	var out strings.Builder
	err = page.Execute(&out, map[string]any{"Sections": sections, "Now": r.DB.Now(), "Release": furrowv1.Release})
	if err != nil {
		return "", fmt.Errorf("write the report: %w", err)
	}
	return out.String(), nil
}

func (r Reporter) section(ctx context.Context, record *store.Crawl) (s *section, err error) {
	s = &section{}
	record, err = r.DB.Crawl(record.Name) // a running crawl has gone on while the sections before were made
	if err != nil {
		return nil, err
	}
	s.Crawl, err = r.Describe(record)
	if err != nil {
		return nil, err
	}
	cloud, err := r.WordCloud(ctx, []*store.Crawl{record})
	if err != nil {
		return nil, err
	}
	s.Cloud, s.Rejections = template.HTML(cloud), rejections(s.GetProgress().GetReasons()) // its words are escaped
	request := &furrowv1.ListClustersRequest{Filter: &furrowv1.ArticleFilter{Crawl: record.Name}, MaxMembers: 5}
	_, s.Stories, err = archive.Clusters(ctx, r.DB, request, storyArticles)
	s.Stories = s.Stories[:min(len(s.Stories), listed)]
	return s, cmp.Or(err, s.tally(r.DB, record.ID), s.readUsageSummary(r.DB, record.ID, s.GetProgress()))
}

// WordCloud gives the commonest words of the articles' processed text as SVG.
func (r Reporter) WordCloud(ctx context.Context, records []*store.Crawl) (string, error) {
	counts := wordCounts{}
	for _, record := range records {
		var texts []*furrowv1.Document
		for text, err := range r.DB.Texts(&furrowv1.ArticleFilter{Crawl: record.Name}) {
			if err != nil {
				return "", err
			}
			texts = append(texts, &furrowv1.Document{Headline: text.Headline, Text: text.Body, Language: text.Language})
			if len(texts) == cloudArticles {
				break
			}
		}
		settings, err := r.DB.Settings(record.ID)
		if err != nil {
			return "", err
		}
		for i, processed := range r.ProcessedTexts(ctx, settings, texts) {
			counts.add(processed, r.DB.Analyzer().Tokens(processed, texts[i].GetLanguage()))
		}
	}
	return drawCloud(counts.significant()), ctx.Err()
}

func (s *section) tally(db *store.Store, crawlID int64) error {
	categories, sites, scores := map[string]int64{}, map[string]int64{}, []float64{}
	var best []store.Tally
	for t, err := range db.ArticleTallies(crawlID) {
		if err != nil {
			return err
		}
		if int64(len(scores)) == s.GetProgress().GetArticles() { // the rest came after the header's figures
			break
		}
		categories[cmp.Or(t.Category, "No category")]++
		sites[t.Site]++
		scores, best = append(scores, t.Score), keepFirst(best, t, func(a, b store.Tally) int {
			return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(b.Relevance, a.Relevance), cmp.Compare(b.ID, a.ID))
		})
	}
	s.Categories, s.Sources, s.Scores, s.Sites = largest(categories), largest(sites), histogram(scores), len(sites)
	for _, t := range best {
		if article, err := db.Article(t.ID); err == nil {
			s.Best = append(s.Best, article)
		} else if !errors.Is(err, store.ErrNotFound) {
			return err
		}
	}
	return nil
}

// keepFirst adds an item to a short sorted list.
func keepFirst[T any](list []T, item T, compare func(a, b T) int) []T {
	place, _ := slices.BinarySearchFunc(list, item, compare)
	return slices.Insert(list, place, item)[:min(len(list)+1, listed)]
}
