package ui

import (
	"html/template"
	"slices"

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
	Body template.HTML
	// Verdict is the crawl's account of the article's URL.
	Verdict         *furrowv1.Explanation
	Copies, Similar []item
	Pictures        []*furrowv1.Image
	// Pictures come from other sites, and similar stories take long to find, so both are there only on request.
	ShowPictures, ShowSimilar bool
	// Review is the URL of the batch from which it was opened, if it was.
	Review string
}

// article reads a stored article, on topic or not.
func (r *request) article(id string) (*articlePage, error) {
	reply, err := r.api.GetArticle(r.ctx, &furrowv1.GetArticleRequest{Id: id, IncludeRejected: true})
	article := reply.GetArticle()
	if status.Code(err) == codes.NotFound || err == nil && article.GetCrawl() != r.crawl.GetName() {
		return nil, status.Error(codes.NotFound, "this crawl has no such article. It may have been removed for its age")
	}
	if err != nil {
		return nil, err
	}
	items := []item{{Article: article, Rejected: !reply.GetRelevant()}}
	if err := r.addMarkForms(items); err != nil {
		return nil, err
	}
	body, err := bodyOf(article)
	copies := itemsOf(reply.GetCopies())
	return &articlePage{item: items[0], Body: body, Copies: copies, Pictures: picturesOf(article)}, err
}

func showArticle(r *request) error {
	shown, err := r.article(r.value("id"))
	if err != nil {
		return err
	}
	shown.ShowPictures, shown.ShowSimilar = r.value("pictures") != "", r.value("similar") != ""
	shown.Verdict, err = r.explain(shown.GetUrl())
	if err == nil && !shown.Rejected && shown.ShowSimilar {
		shown.Similar, err = r.similarTo(shown.Article)
	}
	if err != nil {
		return err
	}
	if shown.ShowPictures {
		r.w.Header().Set("Content-Security-Policy", Policy+" http: https:")
	}
	p := &page{Name: "article", Tab: "articles", Title: shown.Title(), Data: shown, Judged: r.here()}
	if shown.Review = r.back(""); shown.Review != "" {
		p.Tab = "review"
	}
	return r.render(p)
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
