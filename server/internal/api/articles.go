package api

import (
	"cmp"
	"context"
	"strconv"

	"google.golang.org/protobuf/proto"

	"github.com/furrow/furrow/plugins/sdk/analysis"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/archive/story"
	"github.com/furrow/furrow/server/internal/problem"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

const maxCopies = 100

func (s *service) GetArticle(_ context.Context, req *furrowv1.GetArticleRequest) (*furrowv1.GetArticleResponse, error) {
	id, err := articleID(req.GetId())
	if err != nil {
		return nil, err
	}
	article, relevant, err := s.db.StoredArticle(id)
	if err != nil {
		return nil, err
	}
	if !relevant && !req.GetIncludeRejected() {
		const message = "article %d: %w in the archive, since it is off topic or retracted"
		return nil, problem.New(furrowv1.Cause_CAUSE_ARTICLE_NOT_STORED, message, id, store.ErrNotFound)
	}
	copies, err := s.db.OtherCopies(id, maxCopies)
	return &furrowv1.GetArticleResponse{Article: article, Relevant: relevant, Copies: copies}, err
}

func (s *service) ListArticles(
	_ context.Context, req *furrowv1.ListArticlesRequest,
) (*furrowv1.ListArticlesResponse, error) {
	if req.GetByPublication() {
		return s.listByPublication(req)
	}
	limit, after, err := paging(req.GetPageSize(), req.GetPageToken())
	if err != nil {
		return nil, err
	}
	filter, err := s.readFilter(req.GetFilter(), true)
	if err != nil {
		return nil, err
	}
	reply, read := &furrowv1.ListArticlesResponse{}, s.db.Entries
	if req.GetNewestFirst() {
		if read = s.db.Latest; req.GetPageToken() == "" {
			if after, err = s.db.Head(); err != nil {
				return nil, err
			}
			reply.Cursor = s.db.Cursor(after)
		}
	}
	batch, err := read(after, filter, limit)
	for _, entry := range batch.Entries {
		isRepeat := false
		if req.GetDistinctUrls() && err == nil {
			isRepeat, err = s.db.ArrivedBefore(entry.Seq, entry.Article.GetId(), filter)
		}
		if !isRepeat {
			reply.Articles = append(reply.Articles, entry.Article)
		}
	}
	if batch.More {
		reply.NextPageToken = pageToken(batch.Through)
	}
	return reply, err
}

// readFilter checks a filter, puts its site and language in the stored form, and readies the stories it asks about.
func (s *service) readFilter(given *furrowv1.ArticleFilter, crawlMustExist bool) (*furrowv1.ArticleFilter, error) {
	filter := proto.CloneOf(cmp.Or(given, &furrowv1.ArticleFilter{}))
	err := cmp.Or(settings.CheckTime("filter.since", filter.GetSince()),
		settings.CheckTime("filter.until", filter.GetUntil()),
		within("filter.min_relevance", filter.GetMinRelevance(), 0, 1),
		settings.CheckLabels("filter.labels", filter.GetLabels()),
		settings.CheckQuery("filter.match", filter.GetMatch()))
	if err != nil {
		return nil, err
	}
	if filter.GetLanguage() != "" {
		if filter.Language = analysis.LanguageCode(given.GetLanguage()); filter.GetLanguage() == "" {
			const problem = "%.40q is not a language code: write it like en or de"
			return nil, settings.Invalid("filter.language", problem, given.GetLanguage())
		}
	}
	if filter.GetSite() != "" {
		address, err := settings.ParseDomain("filter.site", filter.GetSite())
		if err != nil {
			return nil, err
		}
		filter.Site = address.Site()
	}
	if filter.GetCrawl() != "" && crawlMustExist {
		if _, err := s.db.Crawl(filter.GetCrawl()); err != nil {
			return nil, err
		}
	}
	if id, err := strconv.ParseInt(cmp.Or(filter.GetStory(), "1"), 10, 64); err != nil || id < 1 {
		return nil, settings.Invalid("filter.story", "must be the id of a story or an article, such as 42")
	}
	if asksOfStories(filter) {
		_, err = story.CatchUp(context.Background(), s.db)
	}
	return filter, err
}

func asksOfStories(filter *furrowv1.ArticleFilter) bool {
	return filter.GetStory() != "" || filter.GetFirstReports()
}
