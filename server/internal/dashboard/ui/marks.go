package ui

import (
	"cmp"
	"fmt"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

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
	return &markForm{
		Action: r.link("mark", "article", article), Back: r.here(),
		Verdict: cmp.Or(verdictOf(mark), "none"), Teacher: mark.GetTeacher(),
	}
}

// verdictOf is "on", "off", or empty for no mark.
func verdictOf(mark *furrowv1.Mark) string {
	switch {
	case mark == nil:
		return ""
	case mark.GetRelevant():
		return "on"
	default:
		return "off"
	}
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
		items[n].Marked = verdictOf(marks[i.GetUrl()])
		items[n].Mark = r.markForm(i.GetId(), marks[i.GetUrl()])
	}
	return err
}

func idsOf(items []item) string {
	ids := make([]string, len(items))
	for n, i := range items {
		ids[n] = i.GetId()
	}
	return strings.Join(ids, " ")
}

// standingsLink leads to how the articles of a list are judged, also once they no longer belong in it.
func (r *request) standingsLink(items []item) string {
	return r.link("standings", "ids", idsOf(items))
}

func showStandings(r *request) error {
	var items []item
	ids := strings.Fields(r.value("ids"))
	for _, id := range ids[:min(len(ids), pageSize)] {
		reply, err := r.api.GetArticle(r.ctx, &furrowv1.GetArticleRequest{Id: id, IncludeRejected: true})
		if err == nil {
			items = append(items, item{Article: reply.GetArticle(), Rejected: !reply.GetRelevant()})
		} else if status.Code(err) != codes.NotFound {
			return err
		}
	}
	if err := r.addMarkForms(items); err != nil {
		return err
	}
	return r.render(&page{Name: "standings", Data: items})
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
	if _, err := r.api.MarkArticles(r.ctx, asked); err != nil {
		return err
	}
	changes, err := r.changesSince(before, 0)
	if err != nil {
		return err
	}
	f := r.markForm(article, nil)
	f.Verdict, f.Result = r.value("verdict"), done+". The archive stays as it was."
	if changes.GetJoinedCount()+changes.GetLeftCount() > 0 {
		f.Result = fmt.Sprintf("%s. %s joined the archive, and %s left it.",
			done, count(changes.GetJoinedCount(), "article"), units.Number(changes.GetLeftCount()))
		f.Taught = r.link("taught", "since", before.String())
	}
	if r.scripted() {
		return r.render(&page{Name: "mark", Data: f})
	}
	return r.redirect(r.back(r.link("review")), f.Result)
}
