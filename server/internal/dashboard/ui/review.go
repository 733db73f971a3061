package ui

import (
	"cmp"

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
	*furrowv1.ReviewItem
	Mark *markForm
}

func showReview(r *request) error {
	now, err := r.checkpoint()
	if err != nil {
		return err
	}
	shown := &reviewPage{Since: cmp.Or(r.value("since"), now.String())}
	reply, err := r.api.ReviewArticles(r.ctx,
		&furrowv1.ReviewArticlesRequest{Crawl: r.crawl.GetName(), Limit: reviewBatch})
	for _, asked := range reply.GetItems() {
		shown.Items = append(shown.Items, reviewItem{asked, r.markForm(asked.GetId(), nil)})
	}
	return r.renderProblem(&page{Name: "review", Tab: "review", Title: "Review", Data: shown}, err)
}

type itemPage struct {
	Items  []item
	Paging paging
}

func showNearMisses(r *request) error {
	reply, err := r.api.ListNearMisses(r.ctx,
		&furrowv1.ListNearMissesRequest{Crawl: r.crawl.GetName(), PageSize: pageSize, PageToken: r.value("page")})
	if err != nil {
		return err
	}
	shown := &itemPage{itemsOf(reply.GetArticles()), r.paging("near-misses", reply.GetNextPageToken())}
	if err := r.addMarkForms(shown.Items); err != nil {
		return err
	}
	return r.render(&page{Name: "near-misses", Tab: "review", Title: "Near misses", Data: shown})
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
		&furrowv1.ListMarksRequest{Crawl: r.crawl.GetName(), PageSize: pageSize, PageToken: r.value("page")})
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
