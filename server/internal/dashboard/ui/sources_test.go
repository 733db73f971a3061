package ui

import (
	"fmt"
	"net/url"
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/api"
	"github.com/furrow/furrow/server/internal/store"
)

func TestOnlyNewSourcesAreCalledAdded(t *testing.T) {
	s := newSite(t, api.Tokens{})
	for _, step := range []struct{ action, typed, notice string }{
		{"Add", "http://b.test", "Added 1 source. Resume the crawl to fetch from there."},
		{"Block", "c.test c.test", "Blocked 1 source. Blocked already, or repeated: 1."},
		{"Add", "c.test", "Added 0 sources. Blocked, and not fetched until unblocked: 1."},
		{"Add", "b.test www.b.test", "Added 0 sources. Known already, or repeated: 2."},
		{"Add", "d.test d.test",
			"Added 1 source. Known already, or repeated: 1. Resume the crawl to fetch from there."},
	} {
		got := s.submit("add-sources?crawl=farm", url.Values{"action": {step.action}, "seeds": {step.typed}})
		s.equal(step.action+" "+step.typed, got.texts("#notice, #problem"), step.notice)
	}
	s.equal("seeds", fmt.Sprint(must(s.db.Settings(1)).GetSeeds()),
		"[http://a.test/ http://b.test/ https://c.test/ https://d.test/]")
	for _, typed := range []string{"b.t", "B.TEST", "https://www.b.test/news?page=2", "news.b.test"} {
		s.equal(typed, s.get("sources?crawl=farm&find="+url.QueryEscape(typed)).texts(".headline"), "b.test")
	}
}

func TestARemovedSiteIsNotCalledWatchedOutsideTheScope(t *testing.T) {
	s := newSite(t, api.Tokens{})
	s.post("add-sources?crawl=farm", url.Values{"seeds": {"http://b.test"}})
	site := must(s.db.Committed(1).Site("b.test"))
	site.Pages, site.Articles = 9, 5
	must(0, s.db.Update(func(tx *store.Tx) { tx.SaveSite(1, site) }))
	const status = `[data-site="b.test"] .badge`
	s.equal("removed", s.submit("remove-seed?crawl=farm&seed=b.test", nil).texts(status), "dropped")
	undrop := url.Values{"action": {"Undrop"}}
	s.equal("undropped", s.submit("source?crawl=farm&site=b.test", undrop).texts(status), "candidate")
	s.post("settings?crawl=farm", url.Values{"scope": {furrowv1.Scope_SCOPE_WEB.String()}})
	s.equal("within the scope", s.get("sources?crawl=farm").texts(status), "discovered")
}
