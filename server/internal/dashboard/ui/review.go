package ui

import (
	"cmp"
	"slices"
	"strings"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// reviewBatch is small, since the queue is drawn up again from what each batch has taught.
const reviewBatch = 10

type reviewPage struct {
	Items []reviewItem
	// Since is the checkpoint at which the user began to review.
	Since string
}

type reviewItem struct {
	item
	Explanation string
	// Focused is true of the first one without a mark.
	Focused bool
}

// showReview puts a batch's ids in the URL, so that the same batch is there when the user comes back to it.
func showReview(r *request) error {
	now, err := r.checkpoint()
	if err != nil {
		return err
	}
	shown := &reviewPage{Since: cmp.Or(r.value("since"), now.String())}
	p := &page{Name: "review", Tab: "review", Title: "Review", Data: shown, Judged: r.here()}
	reply, err := r.api.ReviewArticles(r.ctx, &furrowv1.ReviewArticlesRequest{
		Crawl: r.crawl.GetName(), Limit: reviewBatch, Ids: strings.Fields(r.value("ids")),
	})
	if err != nil {
		return r.renderProblem(p, err)
	}
	var items []item
	for _, asked := range reply.GetItems() {
		items = append(items, item{Rejected: !asked.GetRelevant(), Article: &furrowv1.Article{
			Id: asked.GetId(), Url: asked.GetUrl(), Headline: asked.GetHeadline(), Summary: asked.GetOpening(),
			Relevance: asked.GetRelevance(),
		}})
	}
	if r.value("ids") == "" && len(items) > 0 {
		return r.redirect(r.link("review", "since", shown.Since, "ids", idsOf(items)), "")
	}
	err = r.addMarkForms(items)
	next := slices.IndexFunc(items, func(i item) bool { return i.Marked == "" })
	for n, i := range items {
		shown.Items = append(shown.Items, reviewItem{i, reply.GetItems()[n].GetExplanation(), n == next})
	}
	return r.renderProblem(p, err)
}

type itemPage struct {
	Items  []item
	Paging paging
}

func showNearMisses(r *request) error {
	reply, err := r.api.ListNearMisses(r.ctx,
		&furrowv1.ListNearMissesRequest{Crawl: r.crawl.GetName(), PageSize: pageSize, PageToken: r.pageToken()})
	if err != nil {
		return err
	}
	shown := &itemPage{itemsOf(reply.GetArticles()), r.paging("near-misses", reply.GetNextPageToken())}
	for n := range shown.Items {
		shown.Items[n].Rejected = true
	}
	if err := r.addMarkForms(shown.Items); err != nil {
		return err
	}
	judged := r.standingsLink(shown.Items)
	return r.render(&page{Name: "near-misses", Tab: "review", Title: "Near misses", Data: shown, Judged: judged})
}

type marksPage struct {
	Items  []markItem
	Paging paging
	// Taught is true if a teacher has been asked.
	Taught bool
}

type markItem struct {
	*furrowv1.Mark
	Form *markForm
}

func showMarks(r *request) error {
	reply, err := r.api.ListMarks(r.ctx,
		&furrowv1.ListMarksRequest{Crawl: r.crawl.GetName(), PageSize: pageSize, PageToken: r.pageToken()})
	if err != nil {
		return err
	}
	shown := &marksPage{Paging: r.paging("marks", reply.GetNextPageToken())}
	shown.Taught = r.crawl.GetProgress().GetTeacherCalls() > 0
	for _, mark := range reply.GetMarks() {
		shown.Items = append(shown.Items, markItem{mark, r.markForm(mark.GetUrl(), mark)})
	}
	return r.render(&page{Name: "marks", Tab: "review", Title: "Marks", Data: shown})
}
