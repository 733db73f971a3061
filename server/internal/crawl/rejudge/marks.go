package rejudge

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

const (
	maxMarksAtOnce = 10_000
	maxRedirects   = 20
)

// Marks are those of one request, which are not stored yet.
type Marks struct {
	// urls are in the request's order.
	urls []string
	// byURL has nil for a mark that is taken back.
	byURL map[string]*furrowv1.Mark
}

// ReadMarks finds the articles that a request names. It fails if any is not stored.
func ReadMarks(db store.Committed, req *furrowv1.MarkArticlesRequest, now time.Time) (Marks, error) {
	marks, fields := Marks{}, map[string]string{}
	if req.GetUnmarkTeacher() {
		urls, err := db.TeachersMarks()
		if err != nil {
			return Marks{}, err
		}
		for _, url := range urls {
			marks.add(url, nil)
		}
	}
	for _, list := range []struct {
		field string
		items []string
	}{{"relevant", req.GetRelevant()}, {"irrelevant", req.GetIrrelevant()}, {"unmark", req.GetUnmark()}} {
		if len(list.items) > maxMarksAtOnce {
			return Marks{}, settings.Invalid(list.field, "give at most %d at once", maxMarksAtOnce)
		}
		for _, item := range list.items {
			page, err := findPage(db, list.field, strings.TrimSpace(item))
			if err != nil {
				return Marks{}, err
			}
			url := page.GetUrl()
			if other := fields[url]; other != "" && other != list.field {
				return Marks{}, settings.Invalid(list.field, "%.200s is also given as %s: take one out", item, other)
			}
			fields[url] = list.field
			if list.field == "unmark" {
				marks.add(url, nil)
			} else {
				marks.add(url, markOf(page, list.field == "relevant", now))
			}
		}
	}
	return marks, nil
}

// Empty reports whether there are none.
func (m *Marks) Empty() bool { return len(m.urls) == 0 }

func (m *Marks) add(url string, mark *furrowv1.Mark) {
	if m.byURL == nil {
		m.byURL = map[string]*furrowv1.Mark{}
	}
	if _, known := m.byURL[url]; !known {
		m.urls = append(m.urls, url)
	}
	m.byURL[url] = mark
}

func markOf(page *furrowv1.Page, relevant bool, now time.Time) *furrowv1.Mark {
	return &furrowv1.Mark{
		Url:      page.GetUrl(),
		Relevant: relevant,
		MarkedAt: timestamppb.New(now),
		Headline: page.GetHeadline(),
		Text:     beginning(page.GetText(), sampleCharacters),
		Language: page.GetLanguage(),
	}
}

// before lists the marks, the newest first, and then those of the stored ones that they leave standing.
func (m *Marks) before(stored []store.Mark, limit int) (all []*furrowv1.Mark) {
	for _, url := range slices.Backward(m.urls) {
		if mark := m.byURL[url]; mark != nil {
			all = append(all, mark)
		}
	}
	for _, mark := range stored {
		if _, replaced := m.byURL[mark.GetUrl()]; !replaced {
			all = append(all, mark.Mark)
		}
	}
	return all[:min(len(all), limit)]
}

// onto changes which URLs count as marked, and how. It lists the URLs whose earlier marks it has overruled.
// A teacher overrules nobody, so its mark is dropped if the user has made one since it was asked.
func (m *Marks) onto(marked map[string]bool) (overruled []string) {
	for url, mark := range m.byURL {
		was, known := marked[url]
		if known && mark.GetTeacher() != "" {
			delete(m.byURL, url)
			continue
		}
		if known && (mark == nil || mark.GetRelevant() != was) {
			overruled = append(overruled, url)
		}
		delete(marked, url)
		if mark != nil {
			marked[url] = mark.GetRelevant()
		}
	}
	return overruled
}

// findPage takes an article's id or URL.
func findPage(db store.Committed, field, item string) (*furrowv1.Page, error) {
	id, err := strconv.ParseInt(item, 10, 64)
	if err != nil {
		return findPageAt(db, field, item)
	}
	article, err := db.ArticleByID(id)
	if err != nil {
		return nil, err
	}
	if article == nil {
		return nil, settings.Invalid(field, "the crawl has no article %d", id)
	}
	return article.Page, nil
}

func findPageAt(db store.Committed, field, url string) (*furrowv1.Page, error) {
	target, err := settings.ParseURL(field, url)
	if err != nil {
		return nil, err
	}
	target, err = db.AsKnown(target, url)
	if err != nil {
		return nil, err
	}
	mark, err := db.MarkAt(target.String())
	if mark != nil || err != nil { // its article may be gone
		return pageOf(mark), err
	}
	entry, err := db.FindURL(target)
	for hops := 0; entry != nil && entry.Reason == reason.Redirected && hops < maxRedirects; hops++ {
		entry, err = db.FindURL(entry.RedirectsTo)
	}
	var article *store.Article
	if entry != nil {
		article, err = db.ArticleAt(entry.ID)
	}
	if err != nil {
		return nil, err
	}
	if article == nil {
		return nil, settings.InvalidFor(furrowv1.Cause_CAUSE_ARTICLE_NOT_STORED, field,
			"the crawl has stored no article from %.200s", url)
	}
	return article.Page, nil
}

// pageOf is what a mark keeps of its article.
func pageOf(mark *furrowv1.Mark) *furrowv1.Page {
	return &furrowv1.Page{
		Url: mark.GetUrl(), Headline: mark.GetHeadline(), Text: mark.GetText(), Language: mark.GetLanguage(),
	}
}

// beginning gives a copy of a text's first characters, which does not keep the whole text alive.
func beginning(text string, characters int) string {
	for at := range text {
		if characters == 0 {
			return strings.Clone(text[:at])
		}
		characters--
	}
	return text
}
