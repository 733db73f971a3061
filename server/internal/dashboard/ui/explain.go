package ui

import (
	"cmp"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

type explainPage struct {
	URL         string
	Explanation *furrowv1.Explanation
	// Article is what is stored of the URL, on topic or not, or nil.
	Article *articlePage
}

func (r *request) explain(url string) (*furrowv1.Explanation, error) {
	reply, err := r.api.ExplainUrl(r.ctx, &furrowv1.ExplainUrlRequest{Url: url, Crawl: r.crawl.GetName()})
	if err != nil {
		return nil, err
	}
	return reply.GetExplanations()[0], nil // a named crawl gives one
}

func showExplanation(r *request) (err error) {
	shown := &explainPage{URL: r.value("url")}
	if shown.URL != "" {
		shown.Explanation, err = r.explain(shown.URL)
	}
	if id := cmp.Or(shown.Explanation.GetArticleId(), shown.Explanation.GetRejectedId()); id != "" {
		shown.Article, err = r.article(id)
	}
	return r.renderProblem(&page{Name: "explain", Tab: "explain", Title: "Explain", Data: shown, Judged: r.here()}, err)
}
