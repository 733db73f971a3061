package forms

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/url"
	"slices"
	"strconv"
	"strings"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

var (
	// The topic knows only some of its field's words, and a few that the archive lacks.
	topicTerms = strings.Fields("wheat cattle quinoa harvest dairy yak barley tractor")
	fieldWords = strings.Fields("wheat cattle harvest dairy barley tractor silage heifer orchard fallow slurry canola")
	otherWords = strings.Fields("football opera election senate cinema tennis museum airline bitcoin fashion comet subway")
	anyWords   = strings.Fields("prices record local plans market crisis growth season report deal study future")
)

type article struct {
	headline, text string
	year           int
	onTopic        bool
}

// archive is a site whose articles only its search leads to.
type archive struct {
	articles []article
	// years is the start of the select, if there is one. With needsYear, no year finds nothing.
	years     string
	needsYear bool
	// limit cuts a query's results off.
	limit int
	pager func(query url.Values, page int) Link
	// notice is the text for "nothing found".
	notice string
	random *rand.Rand
}

const perPage = 10

func newArchive(seed uint64) *archive {
	a := &archive{limit: 1000, pager: numberedPager, notice: "Sorry, nothing matched.", random: rand.New(rand.NewPCG(seed, 0))}
	// The first words of a list are the commonest.
	pick := func(words []string) string {
		return words[min(a.random.IntN(len(words)), a.random.IntN(2*len(words)))]
	}
	for range 600 {
		story := article{year: 2015 + a.random.IntN(6), onTopic: a.random.IntN(4) == 0}
		words := otherWords
		if story.onTopic {
			words = fieldWords
		}
		story.headline = pick(words) + " " + pick(anyWords)
		if story.text = pick(words) + " " + pick(anyWords); a.random.IntN(20) == 0 {
			story.text += " " + pick(fieldWords)
		}
		a.articles = append(a.articles, story)
	}
	return a
}

func (a *archive) front() string {
	var years string
	if a.years != "" {
		years = "<select name=year>" + a.years + "<option>2015<option>2016<option>2017<option>2018<option>2019<option>2020</select>"
	}
	return `<form action=/login><input name=user><input type=password name=pass></form>
		<form action=/search><input name=q>` + years + `<button>Go</button></form>
		<form action=/say><input name=name><textarea name=text></textarea></form>`
}

func link(ref, anchor string) Link {
	target, _ := home.Resolve(ref)
	return Link{&furrowv1.Link{Anchor: anchor, Place: furrowv1.LinkPlace_LINK_PLACE_CONTENT}, target}
}

func with(query url.Values, name string, value int) string {
	query = maps.Clone(query)
	query.Set(name, strconv.Itoa(value))
	return "/search?" + query.Encode()
}

func numberedPager(query url.Values, page int) Link {
	return link(with(query, "page", page), strconv.Itoa(page))
}

func (a *archive) search(target weburl.URL) Page {
	query := params(target)
	year, _ := strconv.Atoi(query.Get("year"))
	var found []int
	for i, story := range a.articles {
		if slices.Contains(strings.Fields(story.headline+" "+story.text), query.Get("q")) && (story.year == year || year == 0 && !a.needsYear) {
			found = append(found, i)
		}
	}
	found = found[:min(len(found), a.limit)]
	number, _ := strconv.Atoi(query.Get("page") + strings.TrimPrefix(strings.TrimPrefix(target.Path, "/search"), "/page/"))
	offset, _ := strconv.Atoi(query.Get("start"))
	number = max(number, 1) + offset/perPage

	teaser := link(fmt.Sprintf("/video/%d", a.random.Int()), "Watch this")
	teaser.Place = furrowv1.LinkPlace_LINK_PLACE_ASIDE
	page := Page{URL: target, Text: a.notice, Links: []Link{link("/about", "About us"), teaser, link(with(query, "sort", 2), "Oldest first")}}
	for _, i := range found[min(len(found), (number-1)*perPage):min(len(found), number*perPage)] {
		page.Text = fmt.Sprintf("%d results", len(found))
		page.Links = append(page.Links, link(fmt.Sprintf("/story/%d", i), a.articles[i].headline))
	}
	if number*perPage < len(found) {
		page.Links = append(page.Links, a.pager(query, number+1))
	}
	return page
}

// outcome is what a crawl of an archive came to.
type outcome struct {
	asked []string
	// recall is the share of the articles on the topic that were found, and noise that of the others.
	recall, noise float64
}

// crawl judges the results only after lag more requests. between may replace the prober at each step.
func (a *archive) crawl(budget, lag int, between func(*Prober) *Prober) (out outcome) {
	p, found := proberFor(a.front()), map[int]bool{}
	var waiting [][]Link
	for {
		target, ok := p.Next(topicTerms, budget)
		if p = between(p); ok {
			page := a.search(target)
			p.Observe(page)
			out.asked, waiting = append(out.asked, target.String()), append(waiting, page.Links)
		} else if len(waiting) == 0 {
			break
		}
		if !ok || len(waiting) > lag {
			for _, result := range waiting[0] {
				if i, err := strconv.Atoi(strings.TrimPrefix(result.Target.Path, "/story/")); err == nil {
					found[i] = true
					p.Judge(result.Target, a.articles[i].headline, a.articles[i].onTopic)
				}
			}
			waiting = waiting[1:]
		}
	}
	reached := map[bool]*tally{true: {}, false: {}}
	for i, story := range a.articles {
		reached[story.onTopic].count(found[i])
	}
	out.recall = float64(reached[true].Hits) / float64(reached[true].Tries)
	out.noise = float64(reached[false].Hits) / float64(reached[false].Tries)
	return out
}

func same(p *Prober) *Prober { return p }
