package ui

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/furrow/furrow/server/internal/api"
)

func bothTokens() api.Tokens {
	return api.Tokens{Full: []string{fullToken}, ReadOnly: []string{readToken}}
}

func TestSettingsSaveOnlyWhatWasChanged(t *testing.T) {
	s := newSite(t, api.Tokens{})
	was, _ := s.get("settings?crawl=farm").Find(`[name="was.delay"]`).Attr("value")
	delay, _ := s.get("settings?crawl=farm").Find(`[name="delay"]`).Attr("value")
	saved := s.post("settings?crawl=farm", url.Values{"max_pages": {"500"}, "delay": {delay}, "was.delay": {was}})
	s.contains(s.get(saved.Header().Get("Location")).texts("#notice"), "Saved.")
	stored := must(s.db.Settings(1))
	s.equal("most pages", stored.GetMaxPages(), int64(500))
	s.equal("the default delay was stored", stored.GetDelay() != nil, false)
}

func TestAMistakeInAFormMarksItsInputAndKeepsWhatWasTyped(t *testing.T) {
	s := newSite(t, api.Tokens{})
	for name, c := range map[string]struct{ typed, problem string }{
		"max_pages":   {"many", "Most pages: write a whole number"},
		"keywords":    {"oats AND rye", "put AND, OR, NOT, -word and prefix* under “Must also match”"},
		"min_revisit": {"9d", "Least time between visits: 9d is more than the most time between visits"},
	} {
		got := s.post("settings?crawl=farm", url.Values{name: {c.typed}, "max_revisit": {"1h"}})
		s.equal("status", got.Code, http.StatusBadRequest)
		s.contains(got.texts("#problem"), c.problem)
		s.equal("the marked input", got.Find("[aria-invalid]").AttrOr("name", ""), name)
		s.equal("its value", got.Find("[aria-invalid]").AttrOr("value", ""), c.typed)
	}
}

func TestDeletingACrawlSaysSoOnce(t *testing.T) {
	s := newSite(t, api.Tokens{})
	s.addStories(2)
	s.equal("next page", s.post("delete?crawl=farm", nil).Header().Get("Location"), "./")
	s.equal("notice", s.get("").texts("#notice"), "The crawl “farm” is deleted.")
	s.equal("notice on a reload", s.get("").texts("#notice"), "")
	s.equal("crawls", len(must(s.db.Crawls(0, -1))), 0)
}

func TestAStrangerIsSentToSignInFromEveryPageAndThenBack(t *testing.T) {
	s := newSite(t, bothTokens())
	for pattern := range routes() {
		method, path, _ := strings.Cut(strings.TrimSuffix(pattern, "{$}"), " /")
		if path == "sign-in" || path == "sign-out" || path == "theme" {
			continue
		}
		request := formRequest(path+"?crawl=farm", nil)
		request.Method = method
		to, _, _ := strings.Cut(s.send(request).Header().Get("Location"), "?")
		s.equal(pattern, to, "sign-in")
	}
	s.equal("a wrong token", s.post("sign-in", url.Values{"token": {"guess"}}).Code, http.StatusForbidden)
	for back, want := range map[string]string{"sources?crawl=farm": "sources?crawl=farm", "//elsewhere.test/": "./"} {
		signedIn := s.post("sign-in", url.Values{"token": {fullToken}, "back": {back}})
		s.equal("back to "+back, signedIn.Header().Get("Location"), want)
	}
	s.equal("signed in", s.get("articles?crawl=farm").Code, http.StatusOK)
	s.post("sign-out", nil)
	s.equal("signed out", s.get("articles?crawl=farm").Code, http.StatusSeeOther)
}

func TestAReadOnlyTokenIsShownNoControlAndCanSendNoForm(t *testing.T) {
	s := newSite(t, bothTokens())
	s.addStories(1)
	const controls = `main form[method=post] button`
	for token, canWrite := range map[string]bool{fullToken: true, readToken: false} {
		s.post("sign-in", url.Values{"token": {token}})
		for _, page := range []string{"articles?", "article?id=1", "sources?", "settings?"} {
			s.equal(token+" has controls on "+page, s.get(page+"&crawl=farm").Find(controls).Length() > 0, canWrite)
		}
	}
	s.post("sign-in", url.Values{"token": {readToken}})
	s.equal("delete", s.post("delete?crawl=farm", nil).Code, http.StatusForbidden)
	s.equal("crawls", len(must(s.db.Crawls(0, -1))), 1)
}

func TestASessionIsKeptToHTTPSBehindAProxyThatDoesNotSaySo(t *testing.T) {
	s := newSite(t, bothTokens())
	for origin, secure := range map[string]bool{"https://example.com": true, "http://example.com": false} {
		request := formRequest("sign-in", url.Values{"token": {fullToken}})
		request.Header.Set("Origin", origin)
		s.send(request)
		s.equal("secure for "+origin, s.cookies["furrow-session"].Secure, secure)
	}
}
