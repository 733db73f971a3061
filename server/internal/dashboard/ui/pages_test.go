package ui

import (
	"encoding/csv"
	"net/http"
	"strings"
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/api"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
)

func TestEveryPageRendersEmptyOrFullAndTextFromTheWebStaysText(t *testing.T) {
	s := newSite(t, api.Tokens{})
	pages := []string{
		"?", "new?", "articles?", "articles?query=oats", "digest?", "live?", "searches?", "standings?ids=1",
		"confirm?action=remove&seed=a.test", "near-misses?", "marks?", "sources?",
		"progress?", "explain?", "explain?url=http://a.test/1", "settings?", "confirm?", "confirm?action=stop",
	}
	visit := func(pages ...string) {
		for _, page := range pages {
			got := s.get(page + "&crawl=farm")
			s.equal("status of "+page, got.Code, http.StatusOK)
			s.equal("injected elements on "+page, got.Find("#injected").Length(), 0)
		}
	}
	visit(pages...)
	s.addStories(3)
	visit(append(pages, "article?id=1", "article?id=1&similar=1")...)
	s.contains(s.get("article?crawl=farm&id=1").texts("main"), "The oats grew. "+markup)
}

func TestFiltersNarrowTheListAndAMistakeNamesItsInput(t *testing.T) {
	s := newSite(t, api.Tokens{})
	s.addStories(4)
	for query, want := range map[string]string{
		"":                              "Story 4|Story 3|Story 2|Story 1",
		"site=a.test":                   "Story 3|Story 1",
		"query=rye":                     "Story 4|Story 2",
		"query=rye&to=2020-03-02":       "Story 2",
		"from=2020-03-02&to=2020-03-03": "Story 3|Story 2",
		"site=c.test":                   "",
	} {
		s.equal(query, s.get("articles?crawl=farm&"+query).texts(".headline"), want)
	}
	s.equal("highlights", s.get("articles?crawl=farm&query=rye").texts("mark"), "rye|rye")
	mistaken := s.get("articles?crawl=farm&from=March")
	s.equal("status", mistaken.Code, http.StatusBadRequest)
	s.equal("problem", mistaken.texts("#problem"), "From: write the day like 2026-03-31.")
}

func TestASearchThatFindsNothingOffersAnyOfItsWords(t *testing.T) {
	s := newSite(t, api.Tokens{})
	s.addStories(4)
	strict := s.get("articles?crawl=farm&query=Why+is+rye+so+dear%3F")
	s.equal("all the words", strict.texts(".headline"), "")
	loose := s.get(strict.Find("#about").AttrOr("href", ""))
	s.equal("any word", loose.texts(".headline"), "Story 4|Story 2")
	s.equal("highlights", loose.texts("mark"), "rye|rye")
	s.equal("ticked", loose.Find("[name=about][checked]").Length(), 1)
	s.equal("exported", len(must(csv.NewReader(s.get(loose.Find("#csv").AttrOr("href", "")).Body).ReadAll())), 1+2)
}

func TestTheNextPageKeepsTheFilterAndAnExportHasEveryPage(t *testing.T) {
	s := newSite(t, api.Tokens{})
	s.addStories(2*pageSize + 3)
	first := s.get("articles?crawl=farm&site=a.test")
	s.equal("on the first page", first.Find(".headline").Length(), pageSize)
	next, _ := first.Find(`a:contains("Next page")`).Attr("href")
	s.equal("the second page", s.get(next).texts(".headline"), "Story 3|Story 1")

	rows := must(csv.NewReader(s.get("export?crawl=farm&site=a.test&format=csv").Body).ReadAll())
	s.equal("rows", len(rows), 1+pageSize+2)
	s.equal("an author that looks like a formula", rows[1][6], "'=1+1 "+markup)
}

func TestAPollNamesTheArticlesThatCameSinceTheList(t *testing.T) {
	s := newSite(t, api.Tokens{})
	cursor := s.db.Cursor(0)
	s.addStories(2)
	changes := s.get("live?crawl=farm&query=rye&after=" + cursor)
	s.equal("listed", changes.texts("data"), "true")
	s.equal("its id", changes.Find("data").AttrOr("value", ""), "2")
}

func TestMissingThingsAreNotFound(t *testing.T) {
	s := newSite(t, api.Tokens{})
	for _, page := range []string{"articles", "articles?crawl=gone", "article?crawl=farm&id=9"} {
		s.equal("status of "+page, s.get(page).Code, http.StatusNotFound)
	}
	s.contains(s.get("sources?crawl=gone").texts("#problem"), "no crawl named “gone”")
}

func TestWarningsAndExplanationsNameTheDashboardsOwnControls(t *testing.T) {
	s := newSite(t, api.Tokens{})
	must(0, s.db.Update(func(tx *store.Tx) { addURL(tx, "http://a.test/", 0, reason.NeedsJavaScript) }))
	const mend = "turn on “Run pages’ scripts” in Settings"
	warnings := s.get("progress?crawl=farm").texts("#warnings")
	s.contains(warnings, "No article was found: pages need JavaScript (1); "+mend)
	s.contains(s.get("explain?crawl=farm&url=http://a.test/").texts("main"), mend)
}

func TestEveryMendNamesASettingThatTheFormsHave(t *testing.T) {
	for cause := range furrowv1.Cause_name {
		for why := range furrowv1.Reason_name {
			mend := withMend(&furrowv1.Problem{Cause: furrowv1.Cause(cause), UrlReason: furrowv1.Reason(why)})
			if strings.Contains(mend, "“”") || strings.Contains(mend, "--") {
				t.Errorf("got %q", mend)
			}
		}
	}
}
