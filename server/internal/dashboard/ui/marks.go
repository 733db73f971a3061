package ui

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/furrow/furrow/plugins/sdk/units"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/api"
)

// markWait lets a small archive be judged again before the page answers.
const markWait = 500 * time.Millisecond

// markForm has the buttons that mark one article.
type markForm struct {
	Action, Back string
	// Verdict is "on", "off" or "none".
	Verdict string
	// Result says what a mark has just done, and Taught links to the particulars.
	Result, Taught string
	// Pending is where to ask for the result, while the archive is being judged again.
	Pending string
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
	_, err := r.api.MarkArticles(r.ctx, &furrowv1.MarkArticlesRequest{
		Crawl: r.crawl.GetName(), UnmarkTeacher: true, MaxWait: durationpb.New(markWait),
	})
	if err != nil {
		return err
	}
	return r.redirect(r.link("marks"), "The model's marks are taken back.")
}

func markArticle(r *request) error {
	asked := &furrowv1.MarkArticlesRequest{Crawl: r.crawl.GetName(), MaxWait: durationpb.New(markWait)}
	switch article := []string{r.value("article")}; r.value("verdict") {
	case "on":
		asked.Relevant = article
	case "off":
		asked.Irrelevant = article
	case "none":
		asked.Unmark = article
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
	f, err := r.markResult(before, reply.GetJudging())
	if err != nil {
		return err
	}
	if r.scripted() {
		return r.render(&page{Name: "mark", Data: f})
	}
	return r.redirect(r.back(r.link("review")), f.Result)
}

// showMarkResult answers the script, which asks until the archive has been judged again.
func showMarkResult(r *request) error {
	before, err := parseCheckpoint(r.value("since"))
	if err != nil {
		return err
	}
	f, err := r.markResult(before, r.crawl.GetProgress().GetJudging() != nil)
	if err != nil {
		return err
	}
	return r.render(&page{Name: "mark", Data: f})
}

// markResult is the form of the article that the request names, with what its mark has changed.
func (r *request) markResult(before checkpoint, isJudging bool) (*markForm, error) {
	article, verdict := r.value("article"), r.value("verdict")
	done := map[string]string{"on": "Marked on topic", "off": "Marked off topic", "none": "Mark taken back"}[verdict]
	f := r.markForm(article, nil)
	f.Verdict = verdict
	if isJudging {
		f.Result = done + ". The other articles are being judged again."
		f.Pending = r.link("marked", "article", article, "verdict", verdict, "since", before.String())
		return f, nil
	}
	changes, err := r.changesSince(before, 0)
	f.Result = done + ". The archive stays as it was."
	if changes.GetJoinedCount()+changes.GetLeftCount() > 0 {
		f.Result = fmt.Sprintf("%s. %s joined the archive, and %s left it.",
			done, count(changes.GetJoinedCount(), "article"), units.Number(changes.GetLeftCount()))
		f.Taught = r.link("taught", "since", before.String())
	}
	return f, err
}
