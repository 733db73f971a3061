package ui

import (
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

const (
	similarStories = 5
	// leastSimilarity leaves out the neighbours that share only a few everyday words, as in a small archive.
	leastSimilarity = 0.08
)

type articlePage struct {
	item
	Relevant   bool
	Paragraphs []string
	// Verdict is the crawl's account of the article's URL.
	Verdict         *furrowv1.Explanation
	Copies, Similar []item
	Pictures        []*furrowv1.Image
	// Pictures come from other sites, and similar stories take long to find, so both are there only on request.
	ShowPictures, ShowSimilar bool
}

func showArticle(r *request) error {
	reply, err := r.api.GetArticle(r.ctx, &furrowv1.GetArticleRequest{Id: r.value("id"), IncludeRejected: true})
	article := reply.GetArticle()
	if status.Code(err) == codes.NotFound || err == nil && article.GetCrawl() != r.crawl.GetName() {
		return status.Error(codes.NotFound, "this crawl has no such article. It may have been removed for its age")
	}
	if err != nil {
		return err
	}
	items := []item{{Article: article}}
	if err := r.addMarkForms(items); err != nil {
		return err
	}
	shown := &articlePage{
		item:         items[0],
		Relevant:     reply.GetRelevant(),
		Paragraphs:   strings.Split(article.GetText(), "\n"),
		Copies:       itemsOf(reply.GetCopies()),
		Pictures:     picturesOf(article),
		ShowPictures: r.value("pictures") != "",
		ShowSimilar:  r.value("similar") != "",
	}
	shown.Verdict, err = r.explain(article.GetUrl())
	if err != nil {
		return err
	}
	if shown.Relevant && shown.ShowSimilar {
		shown.Similar, err = r.similarTo(article)
	}
	if err != nil {
		return err
	}
	if shown.ShowPictures {
		r.w.Header().Set("Content-Security-Policy", Policy+" http: https:")
	}
	return r.render(&page{Name: "article", Tab: "articles", Title: shown.Title(), Data: shown})
}

func picturesOf(article *furrowv1.Article) []*furrowv1.Image {
	isLead := func(image *furrowv1.Image) bool { return image.GetUrl() == article.GetThumbnail() }
	if article.GetThumbnail() == "" || slices.ContainsFunc(article.GetImages(), isLead) {
		return article.GetImages()
	}
	return append([]*furrowv1.Image{{Url: article.GetThumbnail()}}, article.GetImages()...)
}

// similarTo leaves out the article's original, which is listed among its copies.
func (r *request) similarTo(article *furrowv1.Article) (similar []item, _ error) {
	reply, err := r.api.ListSimilarArticles(r.ctx, &furrowv1.ListSimilarArticlesRequest{
		Id: article.GetId(), Filter: &furrowv1.ArticleFilter{Crawl: article.GetCrawl()}, Limit: similarStories,
	})
	for _, neighbour := range reply.GetNeighbours() {
		if neighbour.GetSimilarity() >= leastSimilarity && neighbour.GetArticle().GetId() != article.GetDuplicateOf() {
			similar = append(similar, item{Article: neighbour.GetArticle()})
		}
	}
	return similar, err
}
