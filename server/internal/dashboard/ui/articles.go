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
	// Rejected is true of one that is not in the archive.
	Rejected bool
	// Marked is "on" or "off" if it has a mark.
	Marked string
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
	if f.ByDate() {
		wanted.Match = f.Query
		reply, err := r.api.ListArticles(r.ctx, &furrowv1.ListArticlesRequest{
			Filter: wanted, NewestFirst: true, ByPublication: true, PageSize: size, PageToken: token,
		})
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
	filterForm
	Items []item
	Total int64
	// Chart counts the matches of a query over time. It is nil for any other list.
	Chart  *chart
	Paging paging
	// Cursor is the place in the stream at which the list was made.
	Cursor                    string
	Newest, CSV, JSONL, About string
	// Digest, Feed and Save are empty for a question, which they would not narrow as the list does.
	Digest, Feed, Save string
	// OtherOrder lists the same hits by date, or the best first.
	OtherOrder string
}

func showArticles(r *request) (err error) {
	f := r.filter()
	list := &articleList{
		Newest: r.link("articles", f.pairs()...),
		About:  r.link("articles", f.pairs("about", "on")...),
		CSV:    r.link("export", f.pairs("format", "csv")...),
		JSONL:  r.link("export", f.pairs("format", "jsonl")...),
	}
	if f.isExact() {
		list.Digest = r.link("digest", f.pairs("days", cmp.Or(f.Days, allDays))...)
		list.Feed, list.Save = f.feed(r.crawl.GetName()), r.link("save-search", f.pairs()...)
		other := f
		other.Sort = latestFirst
		if f.ByDate() {
			other.Sort = ""
		}
		list.OtherOrder = r.link("articles", other.pairs()...)
	}
	p := &page{Name: "articles", Tab: "articles", Title: "Articles", Data: list}
	list.filterForm, err = r.filterForm("articles", f)
	if err != nil {
		return err
	}
	list.Cursor, err = r.cursor()
	if err != nil {
		return err
	}
	found, err := r.findArticles(f, r.pageToken(), pageSize)
	if err == nil {
		err = r.addMarkForms(found.items)
	}
	if err == nil && len(found.items) > 0 && f.Query != "" && f.isExact() {
		err = r.addTrend(list)
	}
	p.Judged = r.standingsLink(found.items)
	list.Items, list.Total = found.items, cmp.Or(found.total, list.Total)
	list.Paging = r.paging("articles", found.next, f.pairs()...)
	switch {
	case err != nil:
	case r.crawl.GetProgress().GetArticles() == 0 && len(found.items) == 0:
		p.Poll = r.here() // the first articles may simply appear, since they move nothing
	default:
		p.Poll = r.link("live", f.pairs()...)
	}
	return r.renderProblem(p, err)
}

// addTrend counts the hits over time.
func (r *request) addTrend(list *articleList) error {
	wanted, err := list.Filter.withQuery(r.crawl.GetName())
	if err != nil {
		return err
	}
	reply, err := r.api.GetTrends(r.ctx, &furrowv1.GetTrendsRequest{Filter: wanted})
	for _, period := range reply.GetPeriods() {
		list.Total += int64(period.GetArticles())
	}
	if len(reply.GetPeriods()) > 1 {
		list.Chart = new(trendChart(reply.GetPeriods()))
	}
	return err
}
