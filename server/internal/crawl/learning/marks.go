package learning

import (
	"strconv"
	"strings"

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

// SaveMarks stores all of a request's marks, or none if it names something that is no stored article.
func SaveMarks(db *store.Store, crawlID int64, req *furrowv1.MarkArticlesRequest) error {
	marks := map[string]*furrowv1.Mark{} // nil takes one back
	fields := map[string]string{}
	var order []string
	for _, list := range []struct {
		field string
		items []string
	}{{"relevant", req.GetRelevant()}, {"irrelevant", req.GetIrrelevant()}, {"unmark", req.GetUnmark()}} {
		if len(list.items) > maxMarksAtOnce {
			return settings.Invalid(list.field, "give at most %d at once", maxMarksAtOnce)
		}
		for _, item := range list.items {
			page, err := findPage(db.Committed(crawlID), list.field, strings.TrimSpace(item))
			if err != nil {
				return err
			}
			url := page.GetUrl()
			if fields[url] != "" && fields[url] != list.field {
				return settings.Invalid(list.field, "%.200s is also given as %s: take one out", item, fields[url])
			}
			fields[url], order = list.field, append(order, url)
			if list.field != "unmark" {
				marks[url] = &furrowv1.Mark{
					Url:      url,
					Relevant: list.field == "relevant",
					MarkedAt: timestamppb.New(db.Now()),
					Headline: page.GetHeadline(),
					Text:     beginning(page.GetText(), sampleCharacters),
					Language: page.GetLanguage(),
				}
			}
		}
	}
	return db.Update(func(t *store.Tx) {
		for _, url := range order {
			if marks[url] == nil {
				t.DeleteMark(crawlID, url)
			} else {
				t.SetMark(crawlID, marks[url])
			}
		}
	})
}

// findPage takes an article's id or URL.
func findPage(db store.Committed, field, item string) (*furrowv1.Page, error) {
	id, err := strconv.ParseInt(item, 10, 64)
	if err != nil {
		return findPageAt(db, field, item)
	}
	article, err := db.JudgedByID(id)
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
	target = target.Normalize()
	mark, err := db.MarkAt(target.String())
	if mark != nil || err != nil { // its article may be gone
		return pageOf(mark), err
	}
	entry, err := db.FindURL(target)
	for hops := 0; entry != nil && entry.Reason == reason.Redirected && hops < maxRedirects; hops++ {
		entry, err = db.FindURL(entry.RedirectsTo)
	}
	var article *store.Judged
	if entry != nil {
		article, err = db.JudgedAt(entry.ID)
	}
	if err != nil {
		return nil, err
	}
	if article == nil {
		const problem = "the crawl has stored no article from %.200s; `furrow explain` says why"
		return nil, settings.Invalid(field, problem, url)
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
