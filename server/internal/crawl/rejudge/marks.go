package rejudge

import (
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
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
	article, err := articleAt(db, target.String())
	if err != nil {
		return nil, err
	}
	if article == nil {
		return nil, settings.InvalidFor(furrowv1.Cause_CAUSE_ARTICLE_NOT_STORED, field,
			"the crawl has stored no article from %.200s", url)
	}
	return article.Page, nil
}

// finder is a crawl's rows, committed or not.
type finder interface {
	AsKnown(parsed weburl.URL, written string) (weburl.URL, error)
	FindURL(weburl.URL) (*store.URL, error)
	ArticleAt(urlID int64) (*store.Article, error)
}

// articleAt follows redirects from a URL as the crawl spells it, and returns nil if no article is stored there.
func articleAt(db finder, url string) (*store.Article, error) {
	target, err := weburl.Parse(url)
	if err == nil {
		target, err = db.AsKnown(target, url)
	}
	if err != nil {
		return nil, err
	}
	entry, err := db.FindURL(target)
	for hops := 0; entry != nil && entry.Reason == reason.Redirected && hops < maxRedirects; hops++ {
		entry, err = db.FindURL(entry.RedirectsTo)
	}
	if entry == nil {
		return nil, err
	}
	return db.ArticleAt(entry.ID)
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
