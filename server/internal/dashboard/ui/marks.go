package ui

import (
	"fmt"

	"github.com/furrow/furrow/plugins/sdk/units"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/api"
)

// markForm has the buttons that mark one article.
type markForm struct {
	Action, Back string
	// Verdict is "on", "off" or "none".
	Verdict string
	// Result says what a mark has just done, and Taught links to the particulars.
	Result, Taught string
	// Teacher names the language model whose mark it is, if it is not the user's.
	Teacher string
}

// markForm takes an article's id or URL, and its mark or nil. It gives nil for a user who may only read.
func (r *request) markForm(article string, mark *furrowv1.Mark) *markForm {
	if r.rights < api.Full {
		return nil
	}
	f := &markForm{Action: r.link("mark", "article", article), Back: r.here(), Verdict: "none", Teacher: mark.GetTeacher()}
	switch {
	case mark.GetRelevant():
		f.Verdict = "on"
	case mark != nil:
		f.Verdict = "off"
	}
	return f
}

func (r *request) addMarkForms(items []item) error {
	if len(items) == 0 {
		return nil
	}
	asked := &furrowv1.ListMarksRequest{Crawl: r.crawl.GetName()}
	for _, i := range items {
		asked.Urls = append(asked.Urls, i.GetUrl())
	}
	reply, err := r.api.ListMarks(r.ctx, asked)
	marks := map[string]*furrowv1.Mark{}
	for _, mark := range reply.GetMarks() {
		marks[mark.GetUrl()] = mark
	}
	for n, i := range items {
		items[n].Mark = r.markForm(i.GetId(), marks[i.GetUrl()])
	}
	return err
}

func unmarkTeacher(r *request) error {
	_, err := r.api.MarkArticles(r.ctx, &furrowv1.MarkArticlesRequest{Crawl: r.crawl.GetName(), UnmarkTeacher: true})
	if err != nil {
		return err
	}
	return r.redirect(r.link("marks"), "The model's marks are taken back.")
}

func markArticle(r *request) error {
	asked, article := &furrowv1.MarkArticlesRequest{Crawl: r.crawl.GetName()}, r.value("article")
	var done string
	switch r.value("verdict") {
	case "on":
		asked.Relevant, done = []string{article}, "Marked on topic"
	case "off":
		asked.Irrelevant, done = []string{article}, "Marked off topic"
	case "none":
		asked.Unmark, done = []string{article}, "Mark taken back"
	default:
		return invalid("a mark is either on topic or off topic")
	}
	before, err := r.checkpoint()
	if err != nil {
		return err
	}
	reply, err := r.api.MarkArticles(r.ctx, asked)
	if err != nil {
		return err
	}
	f := r.markForm(article, nil)
	f.Verdict, f.Result = r.value("verdict"), done+". The archive stays as it was."
	if reply.GetAdded()+reply.GetRetracted() > 0 {
		f.Result = fmt.Sprintf("%s. %s joined the archive, and %s left it.",
			done, count(reply.GetAdded(), "article"), units.Number(reply.GetRetracted()))
		f.Taught = r.link("taught", "since", before.String())
	}
	if r.scripted() {
		return r.render(&page{Name: "mark", Data: f})
	}
	return r.redirect(r.back(r.link("review")), f.Result)
}
