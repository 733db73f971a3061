package extract

import (
	"cmp"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/furrow/furrow/plugins/internal/topic"
)

// siteSelectors are a topic's selectors for one site. Those that it leaves out match nothing.
type siteSelectors struct {
	body, headline, author, date, remove cascadia.Selector
}

// selection is what the selectors found in a page. The general rules fill in the rest.
type selection struct {
	body           map[*html.Node]bool
	headline, date string
	authors        []string
}

func compileSelectors(sites map[string]topic.Selectors) map[string]siteSelectors {
	compile := func(text string) cascadia.Selector {
		if selector, err := cascadia.Compile(text); err == nil { // the topic's reader has reported any mistake
			return selector
		}
		return func(*html.Node) bool { return false }
	}
	compiled := map[string]siteSelectors{}
	for site, s := range sites {
		compiled[site] = siteSelectors{
			body:     compile(s.Body),
			headline: compile(s.Headline),
			author:   compile(s.Author),
			date:     compile(s.Date),
			remove:   compile(s.Remove),
		}
	}
	return compiled
}

// selectIn applies the selectors of the page's most specific domain. It takes out of the tree what they remove.
func (e *Extractor) selectIn(root *html.Node, url string) (chosen selection) {
	for domain, more := topic.Hostname(url), len(e.selectors) > 0; more; _, domain, more = strings.Cut(domain, ".") {
		s, ok := e.selectors[domain]
		if !ok {
			continue
		}
		document := goquery.NewDocumentFromNode(root)
		value := func(_ int, found *goquery.Selection) string {
			value := cmp.Or(found.AttrOr("datetime", ""), found.AttrOr("content", ""), textIn(found))
			return clip(tidy(value), maxHeadlineBytes)
		}
		chosen.headline = value(0, document.FindMatcher(s.headline).First())
		chosen.date = value(0, document.FindMatcher(s.date).First())
		bylines := document.FindMatcher(s.author)
		chosen.authors = bylines.Slice(0, min(bylines.Length(), maxAuthors)).Map(value)
		document.FindMatcher(s.remove).Remove()
		for _, n := range document.FindMatcher(s.body).Nodes {
			if chosen.body == nil {
				chosen.body = map[*html.Node]bool{}
			}
			chosen.body[n] = true
		}
		break
	}
	return chosen
}

// textIn gives the visible text of the first selected element, with its blocks apart.
func textIn(found *goquery.Selection) string {
	if found.Length() == 0 {
		return ""
	}
	return walk(found.Get(0), newMemory()).text
}

// takeChosenBody makes the body of all the blocks in the selected elements, and reports whether there are any.
func (p *page) takeChosenBody() bool {
	if p.chosen.body == nil {
		return false
	}
	inside := make([]bool, len(p.elements))
	for i, e := range p.elements {
		inside[i] = inside[e.parent] || p.chosen.body[e.node]
	}
	for i, b := range p.blocks {
		if inside[b.owner] && i != p.headlineBlock {
			p.body = append(p.body, i)
		}
	}
	return len(p.body) > 0
}
