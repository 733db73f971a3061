package forms

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/furrow/furrow/server/internal/web/weburl"
)

const plainForm = `<form action=/search><input name=q></form>`

func TestSearchOnlyArchiveIsFound(t *testing.T) {
	for name, vary := range map[string]func(*archive){
		"numbered pages": func(*archive) {},
		"pages in the path": func(a *archive) {
			a.pager = func(q url.Values, page int) Link {
				return link(fmt.Sprintf("/search/page/%d?%s", page, q.Encode()), "Weiter »")
			}
		},
		"offsets behind an icon": func(a *archive) {
			a.pager = func(q url.Values, page int) Link { return link(with(q, "start", (page-1)*perPage), "") }
		},
		"notice in an unknown language": func(a *archive) { a.notice = "Hakuna matokeo" },
		"one page for each query":       func(a *archive) { a.limit, a.years = perPage, `<option value="">Any year` },
		"no option for all years":       func(a *archive) { a.years = " " },
		"a year must be chosen":         func(a *archive) { a.years, a.needsYear = `<option value="">Choose`, true },
	} {
		t.Run(name, func(t *testing.T) {
			recall, noise, requests := 1.0, 0.0, 0
			for seed := range uint64(10) {
				a := newArchive(seed)
				vary(a)
				got := a.crawl(DefaultBudget, int(seed), same)
				recall, noise, requests = min(recall, got.recall), max(noise, got.noise), max(requests, len(got.asked))
				if len(slices.Compact(slices.Sorted(slices.Values(got.asked)))) < len(got.asked) {
					t.Errorf("seed %d: an address was asked twice", seed)
				}
				if i := slices.IndexFunc(got.asked, func(a string) bool { return !strings.HasPrefix(a, "http://news.test/search") }); i >= 0 {
					t.Errorf("seed %d: asked for %s", seed, got.asked[i])
				}
			}
			t.Logf("at worst: %.2f of the topic and %.2f of the rest, in %d requests", recall, noise, requests)
			if recall < 0.9 || noise > 0.4 {
				t.Fail()
			}
		})
	}
}

func TestRestoredProberGoesOnAlike(t *testing.T) {
	size := 0
	restore := func(p *Prober) *Prober {
		var restored Prober
		data, err := json.Marshal(p)
		if err != nil || json.Unmarshal(data, &restored) != nil {
			t.Fatalf("%s: %v", data, err)
		}
		size = len(data)
		return &restored
	}
	var runs [2][]string
	for i, between := range []func(*Prober) *Prober{same, restore} {
		a := newArchive(1)
		a.limit, a.years = 2*perPage, `<option value="">Any year`
		runs[i] = a.crawl(DefaultBudget, 2, between).asked
	}
	if t.Logf("%d bytes after %d requests", size, len(runs[1])); !slices.Equal(runs[0], runs[1]) {
		t.Errorf("asked for\n%q, and with restarts for\n%q", runs[0], runs[1])
	}
}

func TestBudgetIsExact(t *testing.T) {
	if asked := newArchive(1).crawl(7, 0, same).asked; len(asked) != 7 {
		t.Errorf("asked for %q", asked)
	}
}

// drive answers each query but the nonsense with what the site gives. It returns the queries.
func drive(p *Prober, terms []string, site func(target weburl.URL)) (asked []string) {
	for target, ok := p.Next(terms, DefaultBudget); ok; target, ok = p.Next(terms, DefaultBudget) {
		if strings.Contains(target.Query, nonsenseTerm) {
			p.Observe(Page{URL: target, Links: []Link{link("/about", "About")}})
			continue
		}
		asked = append(asked, target.Query)
		site(target)
	}
	return asked
}

func TestStopsWhenNothingNewComes(t *testing.T) {
	var terms []string
	for i := range 100 {
		terms = append(terms, fmt.Sprint("term", i))
	}
	for want, answer := range map[int]func(*Prober, weburl.URL){
		9: func(p *Prober, at weburl.URL) { // the same results, with a next page for ever
			p.Observe(Page{URL: at, Links: []Link{link("/story/1", "One"), link(with(params(at), "page", pageNumber(at)+1), "Next")}})
		},
		24: func(p *Prober, at weburl.URL) { p.Observe(Page{URL: at}) },
		3:  func(p *Prober, _ weburl.URL) { p.Fail() },
	} {
		p := proberFor(plainForm)
		if asked := drive(p, terms, func(at weburl.URL) { answer(p, at) }); len(asked) != want {
			t.Errorf("want %d requests, got %q", want, asked)
		}
	}
}

func TestTermsFollowTheYield(t *testing.T) {
	p := proberFor(plainForm)
	asked := drive(p, []string{"bull", "wheat"}, func(at weburl.URL) {
		term, number := params(at).Get("q"), max(1, pageNumber(at))
		page := Page{URL: at}
		for i := range perPage {
			page.Links = append(page.Links, link(fmt.Sprintf("/%s/%d-%d", term, number, i), term))
		}
		if number == 1 {
			page.Links = append(page.Links, numberedPager(params(at), 2))
		}
		p.Observe(page)
		for _, result := range page.Links {
			if term == "wheat" {
				p.Judge(result.Target, "Prices of wheat with silage", true)
			} else {
				p.Judge(result.Target, "Prices of shares", false)
				p.Judge(result.Target, "Shares", true) // a second verdict does not count
			}
		}
	})
	if want := []string{"?q=bull", "?q=wheat", "?page=2&q=wheat", "?q=silage"}; !slices.Equal(asked, want) {
		t.Errorf("asked for %q, want %q", asked, want)
	}
}

func TestSelectsAloneAreSteppedThrough(t *testing.T) {
	p := proberFor(`<form action=/archive><select name=y><option>1<option>2</select><select name=m><option>a<option>b</select></form>`)
	asked := drive(p, topicTerms, func(at weburl.URL) { p.Observe(Page{URL: at, Links: []Link{link("/story"+at.Query, "Story")}}) })
	if slices.Sort(asked); !slices.Equal(asked, []string{"?y=1&m=a", "?y=1&m=b", "?y=2&m=a", "?y=2&m=b"}) {
		t.Errorf("asked for %q", asked)
	}
}

func TestResultsAndTheirNextPage(t *testing.T) {
	story, other := link("/story/1", "Wheat is up"), link("/story/2", "Most read")
	unwanted := link("/?s=wheat&page=2", "Next")
	unwanted.Nofollow = true
	for name, c := range map[string]struct {
		text    string
		links   []Link
		results int
		next    string
	}{
		"only boilerplate":    {"", []Link{link("/about", "About"), link("/?s=what", "Did you mean")}, 0, ""},
		"suggestions":         {"No results for wheat. Try these:", []Link{other, link("/?s=wheat&page=2", "2")}, 0, ""},
		"zero":                {"Found 0 results", []Link{other}, 0, ""},
		"ten":                 {"Found 10 results", []Link{other}, 1, ""},
		"quoted notice":       {"Talks end with no results", []Link{story, other}, 2, ""},
		"one script":          {"", []Link{link("/?p=7", "Top 2"), link("/?p=8", "Read more"), link("/page/2/?s=wheat", "Page 2")}, 2, "/page/2/?s=wheat"},
		"cursor":              {"", []Link{story, link("/?after=x", "Next page ›")}, 1, "/?after=x"},
		"next before last":    {"", []Link{story, link("/?s=wheat&pg=9", "»"), link("/?s=wheat&pg=2", "")}, 1, "/?s=wheat&pg=2"},
		"pager off the site":  {"", []Link{link("//other.test/?s=wheat&page=2", "Next")}, 1, ""},
		"nofollow":            {"", []Link{story, unwanted}, 1, ""},
		"articles named by q": {"", []Link{link("/?q=node/1", "One"), link("/?q=node/2", "Two")}, 2, ""},
		"highlighted twice":   {"", []Link{story, link("/story/1?highlight=wheat", "Wheat")}, 1, ""},
	} {
		p, results := proberFor(`<form action=/><input name=s></form>`), none
		var next string
		drive(p, []string{"wheat"}, func(at weburl.URL) {
			if results == none {
				results = p.Observe(Page{URL: at, Text: c.text, Links: c.links})
			} else {
				next = at.Path + at.Query
				p.Fail()
			}
		})
		if results != c.results || next != c.next {
			t.Errorf("%s: %d results and next page %q, want %d and %q", name, results, next, c.results, c.next)
		}
	}
}
