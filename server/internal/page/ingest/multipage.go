package ingest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/page/revisit"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/dedup"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

const (
	// maxArticlePages counts redirects too.
	maxArticlePages = 50
	// An article of which no page is on topic is not read beyond offTopicPages.
	offTopicPages = 3
)

// multipage puts together an article that runs over several pages, one page at a time.
type multipage struct{ page }

// begin takes the article of the first page.
func (m multipage) begin(article *store.Article) {
	m.goOn(&store.Draft{Article: article, Pages: []int64{m.entry.ID}})
}

// add takes in what came of the page that a draft has waited for.
func (m multipage) add(waiting *store.Draft) {
	draft := &store.Draft{Article: waiting.Article, Pages: append(slices.Clip(waiting.Pages), m.entry.ID)}
	switch {
	case m.entry.Reason == reason.Redirected:
		m.ask(m.entry.RedirectsTo, draft)
	case m.Result.Story == nil:
		m.cutShort(draft, m.entry.Location.String()+": "+reason.InWords(m.entry.Reason, m.entry.Detail))
	case strings.Contains(draft.Article.Page.GetText(), m.Result.Page.GetText()):
		// The site shows one page for any number.
		m.finish(draft.Article, "")
	default:
		draft.Article = joined(draft.Article, m.Result)
		m.goOn(draft)
	}
}

// goOn asks for the next page, or judges the article if it is whole.
func (m multipage) goOn(draft *store.Draft) {
	next, err := weburl.Parse(m.Result.Page.GetNextPageUrl())
	isForbidden := func(link job.Link) bool { return link.Target == next.Normalize() && m.forbids(link) }
	switch {
	case err != nil:
		m.finish(draft.Article, "")
	case slices.ContainsFunc(m.Result.Links, isForbidden):
		m.cutShort(draft, "the link to its next page is marked nofollow")
	case len(draft.Pages) >= offTopicPages && !draft.Article.Verdict.GetRelevant():
		m.cutShort(draft, "its first pages are off topic")
	case int64(len(draft.Article.Page.GetText())) > m.Rules.Settings().GetMaxPageBytes():
		m.cutShort(draft, "its text is longer than max_page_bytes")
	default:
		m.ask(next.Normalize(), draft)
	}
}

func (m multipage) ask(next weburl.URL, draft *store.Draft) {
	known := m.urlAt(next)
	switch {
	case known != nil && slices.Contains(draft.Pages, known.ID):
		m.cutShort(draft, "its pages lead in a circle")
	case len(draft.Pages) >= maxArticlePages:
		m.cutShort(draft, fmt.Sprintf("it has more than %d pages", maxArticlePages))
	default:
		if why := m.await(next, draft); why != "" {
			m.cutShort(draft, next.String()+": "+why)
		}
	}
}

func (m multipage) cutShort(draft *store.Draft, why string) {
	m.finish(asPartial(draft.Article), "partial, since "+why)
}

// finish judges a new article, or compares a known one with its stored version.
func (m multipage) finish(article *store.Article, note string) {
	owner := m.urlByID(article.URLID)
	if owner == nil {
		return
	}
	article = new(*article)
	if owner.Reason != reason.Pending {
		takeEdit(m.builder, owner, article)
		return
	}
	owner.Detail = note
	judge(m.builder, owner, article)
	m.save(owner)
	if owner != m.entry && owner.Reason == reason.Delivered {
		m.plan(revisit.New(owner, m.now))
	}
}

func asPartial(article *store.Article) *store.Article {
	partial := *article
	partial.Page = proto.CloneOf(article.Page)
	partial.Page.Partial = true
	return &partial
}

// joined is an article with one more page. Its verdict is that of its most relevant page.
func joined(article *store.Article, next *job.Result) *store.Article {
	whole := *article
	page := proto.CloneOf(article.Page)
	page.Text += "\n" + withoutRepeatedOpening(page.GetText(), next.Page.GetText(), "\n")
	page.LineKinds = job.LineKinds(page.GetText(), article.Page, next.Page)
	if page.GetMarkdown() != "" {
		page.Markdown += "\n\n" + withoutRepeatedOpening(page.GetMarkdown(), next.Page.GetMarkdown(), "\n\n")
	}
	for _, image := range next.Page.GetImages() {
		isSame := func(i *furrowv1.Image) bool { return i.GetUrl() == image.GetUrl() }
		if !slices.ContainsFunc(page.GetImages(), isSame) {
			page.Images = append(page.Images, image)
		}
	}
	page.Partial = page.GetPartial() || next.Page.GetPartial()
	page.Thumbnail = cmp.Or(page.GetThumbnail(), next.Page.GetThumbnail())
	if len(page.GetAuthors()) == 0 { // some papers sign at the end
		page.Authors = next.Page.GetAuthors()
	}
	whole.Page = page
	whole.Story = new(*article.Story)
	whole.Story.Fingerprint = dedup.New(page.GetHeadline(), page.GetText())

	best := article.Verdict
	if next.Verdict.GetRelevance() > best.GetRelevance() && (next.Verdict.GetRelevant() || !best.GetRelevant()) {
		best = next.Verdict
	}
	whole.Verdict = proto.CloneOf(best)
	processed := article.Verdict.GetProcessedText() + " " + next.Verdict.GetProcessedText()
	whole.Verdict.ProcessedText = strings.TrimSpace(processed)
	return &whole
}

// withoutRepeatedOpening drops a standfirst that every page begins with.
func withoutRepeatedOpening(earlier, text, separator string) string {
	for paragraph := range strings.SplitSeq(earlier, separator) {
		rest, repeats := strings.CutPrefix(text, paragraph+separator)
		if !repeats {
			break
		}
		text = rest
	}
	return text
}
