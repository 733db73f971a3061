package ui

import (
	"cmp"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

const pageSize = 25

// item is an article in a list.
type item struct {
	*furrowv1.Article
	// Passage is the summary, or the words around a search's matches.
	Passage []span
	// Mark is nil where the article cannot be marked.
	Mark *markForm
}

// span is a piece of text that either matches a search or does not.
type span struct {
	Text  string
	Match bool
}

// Title stands in for a missing headline.
func (i item) Title() string {
	return cmp.Or(i.GetHeadline(), i.GetUrl())
}

func itemsOf(articles []*furrowv1.Article) (items []item) {
	for _, article := range articles {
		items = append(items, item{Article: article, Passage: []span{{Text: article.GetSummary()}}})
	}
	return items
}

func itemOfResult(result *furrowv1.SearchResult) item {
	found, text := item{Article: result.GetArticle()}, result.GetSnippet()
	var from int32
	for _, match := range result.GetHighlights() {
		found.Passage = append(found.Passage,
			span{Text: text[from:match.GetStart()]}, span{Text: text[match.GetStart():match.GetEnd()], Match: true})
		from = match.GetEnd()
	}
	found.Passage = append(found.Passage, span{Text: text[from:]})
	return found
}

// paging has the links to a list's other pages. Each is empty if there is no such page.
type paging struct {
	First, Next string
}

func (r *request) paging(name, nextToken string, pairs ...string) (links paging) {
	if r.value("page") != "" {
		links.First = r.link(name, pairs...)
	}
	if nextToken != "" {
		links.Next = r.link(name, append(pairs, "page", nextToken)...)
	}
	return links
}

// foundArticles is one page of a list.
type foundArticles struct {
	items []item
	next  string
	// total counts the matches of a query on all pages.
	total int64
}

// findArticles gives the best matches of a query, or else the latest articles.
func (r *request) findArticles(f filter, token string, size int32) (foundArticles, error) {
	wanted, err := f.forAPI(r.crawl.GetName())
	if err != nil {
		return foundArticles{}, err
	}
	if f.Query == "" {
		reply, err := r.api.ListArticles(r.ctx,
			&furrowv1.ListArticlesRequest{Filter: wanted, NewestFirst: true, PageSize: size, PageToken: token})
		return foundArticles{items: itemsOf(reply.GetArticles()), next: reply.GetNextPageToken()}, err
	}
	search := &furrowv1.SearchArticlesRequest{Query: f.Query, Filter: wanted, PageSize: size, PageToken: token}
	if f.About != "" {
		search.Query, search.About = "", f.Query
	}
	reply, err := r.api.SearchArticles(r.ctx, search)
	found := foundArticles{next: reply.GetNextPageToken(), total: int64(reply.GetTotalSize())}
	for _, result := range reply.GetResults() {
		found.items = append(found.items, itemOfResult(result))
	}
	return found, err
}

type articleList struct {
	Filter filter
	Values *furrowv1.ListFilterValuesResponse
	Items  []item
	Total  int64
	Paging paging
	// Cursor is the place in the stream at which the list was made.
	Cursor                            string
	Newest, CSV, JSONL, Digest, About string
}

func showArticles(r *request) error {
	f := r.filter()
	list := &articleList{
		Filter: f,
		Newest: r.link("articles", f.pairs()...),
		Digest: r.link("digest", f.pairs()...),
		About:  r.link("articles", f.pairs("about", "on")...),
		CSV:    r.link("export", f.pairs("format", "csv")...),
		JSONL:  r.link("export", f.pairs("format", "jsonl")...),
	}
	p := &page{Name: "articles", Tab: "articles", Title: "Articles", Data: list}
	var err error
	list.Values, err = r.api.ListFilterValues(r.ctx, &furrowv1.ListFilterValuesRequest{Crawl: r.crawl.GetName()})
	if err != nil {
		return err
	}
	list.Cursor, err = r.cursor()
	if err != nil {
		return err
	}
	found, err := r.findArticles(f, r.value("page"), pageSize)
	if err == nil {
		err = r.addMarkForms(found.items)
	}
	list.Items, list.Total, list.Paging = found.items, found.total, r.paging("articles", found.next, f.pairs()...)
	switch {
	case err != nil:
	case r.crawl.GetProgress().GetArticles() == 0 && len(found.items) == 0:
		p.Poll = r.here() // the first articles may simply appear, since they move nothing
	default:
		p.Poll = r.link("live", f.pairs()...)
	}
	return r.renderProblem(p, err)
}
