package extract

import (
	"cmp"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/furrow/furrow/plugins/internal/extract/byline"
	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
	"github.com/furrow/furrow/plugins/internal/topic"
)

// selectorsBySite holds a topic's selectors by domain.
type selectorsBySite map[string]siteSelectors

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

func compileSelectors(sites map[string]topic.Selectors) selectorsBySite {
	compile := func(text string) cascadia.Selector {
		if selector, err := cascadia.Compile(text); err == nil { // the topic's reader has reported any mistake
			return selector
		}
		return func(*html.Node) bool { return false }
	}
	compiled := selectorsBySite{}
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

// apply uses the selectors of the page's most specific domain. It takes out of the tree what they remove.
func (sites selectorsBySite) apply(root *html.Node, url string) (selected selection) {
	for domain, more := topic.Hostname(url), len(sites) > 0; more; _, domain, more = strings.Cut(domain, ".") {
		s, ok := sites[domain]
		if !ok {
			continue
		}
		document := goquery.NewDocumentFromNode(root)
		value := func(_ int, found *goquery.Selection) string {
			value := cmp.Or(found.AttrOr("datetime", ""), found.AttrOr("content", ""), textIn(found))
			return textutil.Clip(textutil.Tidy(value), textutil.MaxHeadline)
		}
		selected.headline = value(0, document.FindMatcher(s.headline).First())
		selected.date = value(0, document.FindMatcher(s.date).First())
		bylines := document.FindMatcher(s.author)
		selected.authors = bylines.Slice(0, min(bylines.Length(), byline.MaxAuthors)).Map(value)
		document.FindMatcher(s.remove).Remove()
		for _, n := range document.FindMatcher(s.body).Nodes {
			if selected.body == nil {
				selected.body = map[*html.Node]bool{}
			}
			selected.body[n] = true
		}
		break
	}
	return selected
}

// textIn gives the visible text of the first selected element, with its blocks apart.
func textIn(found *goquery.Selection) string {
	if found.Length() == 0 {
		return ""
	}
	return outline.Walk(found.Get(0), "", outline.NewMemory()).Text
}
