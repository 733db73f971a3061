package ui

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/api"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/dedup"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// add stores an article whose headline is its URL's path, after any changes to it.
func (s *site) add(address string, published time.Time, changes ...func(*store.Article)) {
	must(0, s.db.Update(func(tx *store.Tx) {
		u := addURL(tx, address, 1, reason.Delivered)
		j := &store.Article{
			URLID: u.ID, SeenAt: time.Now(), Story: &dedup.Story{Site: u.Location.Site(), Published: published},
			Page:    &furrowv1.Page{Url: address, Language: "en", Headline: u.Location.Path[1:], Text: "The rye grew."},
			Verdict: &furrowv1.Verdict{Relevant: true, Relevance: 0.9},
		}
		for _, change := range changes {
			change(j)
		}
		tx.AddArticle(1, j)
	}))
}

// follow gets the page behind a link.
func (s *site) follow(from reply, selector string) reply {
	s.t.Helper()
	to, found := from.Find(selector).Attr("href")
	if !found {
		s.t.Fatalf("no link %s in %s", selector, from.texts("main"))
	}
	return s.get(to)
}

// submit posts a form, and gets the page that follows.
func (s *site) submit(action string, form url.Values) reply {
	s.t.Helper()
	answer := s.post(action, form)
	if to := answer.Header().Get("Location"); to != "" {
		return s.get(to)
	}
	return answer
}

func TestPagesGoByPublicationBothWaysWhileArticlesArrive(t *testing.T) {
	s := newSite(t, api.Tokens{})
	start := time.Date(2020, 3, 1, 0, 0, 0, 0, time.UTC)
	var want []string
	for i := range 2*pageSize + 2 { // the latest are fetched first, and four share each day
		s.add(fmt.Sprint("http://a.test/", i/4, "-", i%4), start.AddDate(0, 0, -i/4))
	}
	for day := range 13 {
		for i := 3; i >= 0; i-- {
			want = append(want, fmt.Sprint(day, "-", i))
		}
	}
	first := s.get("articles?crawl=farm")
	s.add("http://a.test/undated", time.Time{})
	second := s.follow(first, "[rel=next]")
	third := s.follow(second, "[rel=next]")
	s.equal("all pages", first.texts(".headline")+"|"+second.texts(".headline")+"|"+third.texts(".headline"),
		strings.Join(want, "|"))
	s.equal("links on the last", third.texts(".paging a"), "First page|← Previous page")
	s.equal("the previous", s.follow(third, "[rel=prev]").texts(".headline"), second.texts(".headline"))
	s.equal("the latest", s.follow(second, "[rel=prev]").texts("li:first-child .headline"), "undated")
}

func TestLabelsLanguagesAndCopiesAreFiltered(t *testing.T) {
	s := newSite(t, api.Tokens{})
	must(0, s.db.Update(func(tx *store.Tx) {
		tx.SetLabels(1, map[weburl.URL]store.Labels{
			must(weburl.Parse("http://a.test/")):       {"tier": "1"},
			must(weburl.Parse("http://b.test/north/")): {"tier": "1"},
			must(weburl.Parse("http://b.test/south/")): {"tier": "2"},
		}, nil)
	}))
	for _, address := range []string{"a.test/a", "b.test/north/n", "b.test/south/s", "c.test/c"} {
		s.add("http://"+address, time.Time{})
	}
	s.add("http://c.test/copy", time.Time{}, func(j *store.Article) { j.DuplicateOf = 1 })
	s.add("http://d.test/de", time.Time{}, func(j *store.Article) { j.Page.Language = "de" })
	for query, want := range map[string]string{
		"label=tier=1": "north/n|a", "label=tier=2": "south/s", "label=tier=3": "",
		"label=tier=1&query=rye": "a|north/n", "language=de": "de", "language=fr": "",
		"site=c.test": "copy|c", "query=copy": "", "query=copy&site=c.test": "copy",
	} {
		s.equal(query, s.get("articles?crawl=farm&"+query).texts(".headline"), want)
	}
}

func TestASearchIsCountedChartedAndSaved(t *testing.T) {
	s := newSite(t, api.Tokens{})
	s.addStories(6)
	hits := s.get("articles?crawl=farm&query=rye&site=b.test")
	s.contains(hits.texts("#listing"), "3 hits for “rye”, the best first")
	s.equal("bars", hits.texts("#trend rect"), "2 Mar 2020: 1|4 Mar 2020: 1|6 Mar 2020: 1")
	s.contains(s.follow(hits, "#order").texts("#listing"), "3 hits for “rye”, the latest first")
	save := hits.Find("#save").AttrOr("action", "")
	s.equal("when saved", s.submit(save, url.Values{"name": {markup}}).texts(".saved > *"), markup+"|0 new")
	s.contains(s.submit(save, url.Values{"name": {markup}}).texts("#notice"), "Not saved")

	s.add("http://b.test/new", time.Time{})
	s.add("http://a.test/elsewhere", time.Time{})
	saved := s.get("searches?crawl=farm")
	s.equal("later", saved.texts(".saved .badge"), "1 new")
	s.equal("feed", saved.Find(".feed").AttrOr("href", ""), "feeds/farm.atom?duplicates=true&match=rye&site=b.test")
	opened := s.submit(saved.Find(".saved form").AttrOr("action", ""), nil)
	s.equal("its articles", opened.texts(".headline"), "new|Story 6|Story 4|Story 2")
	s.equal("once read", s.get("digest?crawl=farm").texts(".saved .badge"), "0 new")
	s.equal("deleted", s.submit(saved.Find("li .actions").AttrOr("action", ""), nil).texts(".saved"), "")
}

func TestTheDigestCoversTheListsPeriodAndSaysHowManyStoriesItHas(t *testing.T) {
	s := newSite(t, api.Tokens{})
	for i := range pageSize + 2 { // too far apart to be one story
		s.add(fmt.Sprint("http://a.test/", i), time.Date(1990+i, 3, 1, 12, 0, 0, 0, time.UTC))
	}
	s.contains(s.get("digest?crawl=farm").texts("#listing"),
		"Nothing was published in the last 24 hours. Stories 1 to 1 of 1 published on 2016-03-01")
	all := s.follow(s.get("articles?crawl=farm"), "#digest")
	s.contains(all.texts("#listing"), "Stories 1 to 25 of 27,")
	s.contains(s.follow(all, "[rel=next]").texts("#listing"), "Stories 26 to 27 of 27,")
	s.equal("stories in the file", s.follow(all, "#html").Find("h2").Length(), 27)
	s.contains(s.follow(all, "#json").Body.String(), `"first_report"`)

	some := s.follow(s.get("articles?crawl=farm&to=1991-03-01"), "#digest")
	s.equal("up to a day", some.texts(".headline"), "1|0")
	s.equal("its articles", s.follow(some, "#articles").texts(".headline"), "1|0")
	s.add("http://a.test/today", time.Now().Add(-time.Hour))
	s.equal("the day's", s.get("digest?crawl=farm").texts(".headline"), "today")
}

func TestAnArticleKeepsItsStructureAndNothingThatRunsOrLoads(t *testing.T) {
	for _, c := range []struct {
		article *furrowv1.Article
		want    string
	}{
		{&furrowv1.Article{Markdown: "## Rye\n\n- one"}, "<h2>Rye</h2><ul><li>one</li></ul>"},
		{&furrowv1.Article{Markdown: "| a |\n| --- |"}, "<table><thead><tr><th>a</th></tr></thead></table>"},
		{&furrowv1.Article{Markdown: "![a](http://a.test/a.png)[b](javascript:c)"}, `<p><a href="">b</a></p>`},
		{&furrowv1.Article{Markdown: "<script>a</script>"}, "<!-- raw HTML omitted -->"},
		{&furrowv1.Article{Text: "a\nb\nc\nd", LineKinds: "hllplll"}, "<h2>a</h2><ul><li>b</li><li>c</li></ul><p>d</p>"},
		{&furrowv1.Article{Text: "a | <b>\nc"}, "<p>a | &lt;b&gt;</p><p>c</p>"},
		{&furrowv1.Article{Text: "a | b\nc | d"},
			"<table><tr><td>a</td><td>b</td></tr><tr><td>c</td><td>d</td></tr></table>"},
	} {
		if got := strings.ReplaceAll(string(must(bodyOf(c.article))), "\n", ""); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
