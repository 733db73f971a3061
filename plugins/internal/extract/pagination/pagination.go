// Package pagination finds the other pages of an article that is spread over several.
package pagination

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/furrow/furrow/plugins/internal/extract/body"
	"github.com/furrow/furrow/plugins/internal/extract/hint"
	"github.com/furrow/furrow/plugins/internal/extract/location"
	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
)

const (
	// pagerReach is how many blocks below the body its pager may stand.
	pagerReach = 25
	// maxPagerLinks bounds the links whose URLs are compared with the page's.
	maxPagerLinks = 200
	// labelStart is how many bytes of a link's label show whether it may be a pager's.
	labelStart = 20
)

var (
	// pageSuffix matches the end of a path that numbers a page: "/2", "/page/2", "-page-2.html" or "_2.html".
	pageSuffix = regexp.MustCompile(`([/_,-])(?:(page|seite|pagina|strona|p)[/_-]?)?(\d{1,2})(\.\w{3,5})?$`)
	// pageLabel matches "2", "[2]", "Page 2" and "Page 2: The harvest".
	pageLabel = regexp.MustCompile(`^[\[(]?(?:(?:go to )?(?:page|seite|p[aá]gina|strona) ?(\d{1,2})\b.*|` +
		`(\d{1,2})[\]).]?)$`)
	pageParameters = []string{"page", "pg", "paged", "pagenum", "page_no", "seite", "pagina", "strona"}
)

// Pages places a page in an article over several pages. It is zero for an article on one page.
type Pages struct {
	Number            int
	NextURL, FirstURL string
}

// pageURL is a URL split into that of the whole article and a page's index.
type pageURL struct {
	stem string
	// index is 0 if the URL has none.
	index int
	// named is true if a word such as "page" goes with the index, which may otherwise be an id or part of a title.
	named bool
}

// wholeURL gives a location as the URL of a first page.
func wholeURL(l location.Location) pageURL {
	return pageURL{stem: l.Host + l.Path + "?" + l.Query.Encode()}
}

// splitURL takes a page's index off a location, if it seems to have one.
func splitURL(l location.Location) pageURL {
	for _, name := range pageParameters {
		if !l.Query.Has(name) {
			continue
		}
		if index, err := strconv.Atoi(l.Query.Get(name)); err == nil && index >= 0 {
			l.Query = maps.Clone(l.Query)
			delete(l.Query, name)
			return pageURL{stem: wholeURL(l).stem, index: index, named: true}
		}
	}
	match := pageSuffix.FindStringSubmatch(l.Path)
	if match == nil {
		return wholeURL(l)
	}
	index, _ := strconv.Atoi(match[3]) // two digits
	l.Path = strings.TrimSuffix(l.Path, match[0])
	if !strings.HasSuffix(l.Path, match[4]) {
		l.Path += match[4]
	}
	return pageURL{stem: wholeURL(l).stem, index: index, named: match[2] != ""}
}

// pagerLink is a link that is labelled as those of a pager are.
type pagerLink struct {
	*outline.Link
	target location.Location
	// number is the page's number in the label, or 0.
	number int
	// saysPage is true if the label speaks of a page, and so not of the next post.
	saysPage bool
}

// Read places the page in its article, and gives the body without the pager. It goes by URLs that differ only in an
// index, since labels and rel="next" are also used for the next post.
func Read(doc *outline.Outline, story *body.Story) (found Pages, blocks []int) {
	if len(story.Body) == 0 || doc.Location.Host == "" {
		return Pages{}, story.Body
	}
	links := pagerLinks(doc, story)
	found, pager := paginate(doc, wholeURL(doc.Location), links)
	if own := splitURL(doc.Location); found.NextURL == "" && own.index > 0 {
		found, pager = paginate(doc, own, links)
	}
	if found == (Pages{}) {
		return found, story.Body
	}
	return found, withoutPager(doc, story, pager)
}

// paginate reads the links to pages with the given stem, and gives their blocks.
func paginate(doc *outline.Outline, own pageURL, links []pagerLink) (found Pages, pager []int) {
	indexes := make([]int, len(links))
	// Some sites count from 0, so that index 1 is the second page.
	offset, isPaged := 0, own.index == 0 || own.named
	for i, l := range links {
		indexes[i] = indexOf(doc, l, own)
		switch index := indexes[i]; {
		case index > 0 && l.number == index+1, index == 0 && own.index == 1 && own.named:
			offset = 1
		case index == 0 && (l.number == 1 || l.saysPage || strings.Contains(l.Rel, "prev")),
			index > 0 && l.number == index:
			isPaged = true
		}
	}
	if !isPaged {
		return Pages{}, nil
	}
	number := func(index int) int { return max(index+offset, 1) }
	for i, l := range links {
		if indexes[i] < 0 {
			continue
		}
		pager = append(pager, l.Block)
		if n := number(indexes[i]); n == number(own.index)+1 && found.NextURL == "" {
			found.NextURL = doc.Absolute(l.Href)
		} else if n == 1 && number(own.index) > 1 && found.FirstURL == "" {
			found.FirstURL = doc.Absolute(l.Href)
		}
	}
	if canonical, ok := doc.Locate(doc.Canonical); ok && found.FirstURL == "" && len(pager) > 0 &&
		number(own.index) > 1 && wholeURL(canonical).stem == own.stem {
		found.FirstURL = doc.Absolute(doc.Canonical)
	}
	if found.NextURL != "" || len(pager) > 0 && number(own.index) > 1 {
		found.Number = number(own.index)
	}
	return found, pager
}

// indexOf gives the index of the page of this article to which a link leads, or -1.
func indexOf(doc *outline.Outline, l pagerLink, own pageURL) int {
	if wholeURL(l.target).stem == own.stem {
		return 0
	}
	to := splitURL(l.target)
	// A second post of the same title gets "-2", and one that is numbered "/2" may follow "/1".
	isSubpath := own.index == 0 && strings.HasPrefix(l.target.Path, doc.Location.Path+"/") &&
		doc.Location.SlugWords() > 1
	isPage := to.named || isSubpath || l.saysPage || l.number > 0 || own.index > 0
	if to.stem != own.stem || !isPage {
		return -1
	}
	return to.index
}

// pagerLinks gives the links around the body that a pager might have. Those that page through comments or a
// sidebar's list are left out, and so are any others to the same URLs.
func pagerLinks(doc *outline.Outline, story *body.Story) (links []pagerLink) {
	var excluded []string
	if target, ok := doc.Locate(doc.Previous); ok {
		links = append(links, pagerLink{Link: &outline.Link{Href: doc.Previous, Rel: "prev", Block: -1},
			target: target})
	}
	comments := -1
	for i := range doc.Links {
		l, ok := readPagerLink(doc, story, &doc.Links[i])
		if !ok {
			continue
		}
		if len(links)+len(excluded) == maxPagerLinks {
			break
		}
		if comments < 0 {
			comments = story.CommentsStart()
		}
		if l.Block > comments || isOtherPager(doc, story, l) {
			excluded = append(excluded, wholeURL(l.target).stem)
		} else if l.Block <= story.Last()+pagerReach {
			links = append(links, l)
		}
	}
	return slices.DeleteFunc(links, func(l pagerLink) bool {
		return l.Block < 0 && slices.Contains(excluded, wholeURL(l.target).stem)
	})
}

func isOtherPager(doc *outline.Outline, story *body.Story, l pagerLink) bool {
	around := doc.HintsAround(l.Element, story.Body[0])
	_, fragment, _ := strings.Cut(l.Href, "#")
	return l.Block >= 0 && (around&(hint.Comments|hint.Aside) != 0 || strings.Contains(fragment, "comment"))
}

// readPagerLink reports whether a link is labelled with a number, or as the next, the previous or the first.
func readPagerLink(doc *outline.Outline, story *body.Story, l *outline.Link) (pagerLink, bool) {
	found := pagerLink{Link: l}
	isStep := textutil.ContainsAny(l.Rel, "next", "prev")
	if l.Block < 0 && !isStep || l.Block >= 0 && l.Block < story.HeadlineBlock || strings.HasPrefix(l.Href, "#") {
		return found, false
	}
	if l.Block >= 0 {
		label := strings.TrimSpace(doc.TextOf(doc.Elements[l.Element].Text))
		if label == "" {
			label = l.Label
		}
		label = label[:min(len(label), textutil.MaxControl)]
		isStep = isStep || isStepLabel(label)
		found.number = numberInLabel(label)
		found.saysPage = isStep && textutil.ContainsAny(strings.ToLower(label),
			"page", "seite", "página", "pagina", "页", "頁", "ページ", "страница")
	}
	if !isStep && found.number == 0 {
		return found, false
	}
	var ok bool
	found.target, ok = doc.Locate(l.Href)
	return found, ok
}

// numberInLabel gives the page that a pager's label names, or 0.
func numberInLabel(label string) int {
	if !strings.ContainsAny(label[:min(len(label), labelStart)], "0123456789") {
		return 0
	}
	match := pageLabel.FindStringSubmatch(strings.ToLower(label))
	if match == nil {
		return 0
	}
	number, _ := strconv.Atoi(match[1] + match[2]) // one of them, of two digits
	return number
}

func isStepLabel(label string) bool {
	words := strings.Trim(label, " <>‹›«»←→")
	if words == "" {
		return label != ""
	}
	start := textutil.AppendLower(make([]byte, 0, labelStart), words[:min(len(words), labelStart)])
	return textutil.HasAnyPrefix(string(start), "next", "prev", "first", "continue", "weiter", "nächste", "zurück",
		"vorherige",
		"page suiv", "page préc", "suivant", "siguiente", "anterior", "página", "pagina", "próxima", "avanti",
		"volgende", "далее", "следующая", "次", "前", "下一", "上一", "다음")
}

// withoutPager gives the body without the short lines that hold a pager's links, and the labels beside them.
func withoutPager(doc *outline.Outline, story *body.Story, pager []int) []int {
	kept := slices.DeleteFunc(slices.Clone(story.Body), func(i int) bool {
		b := &doc.Blocks[i]
		if b.Size-b.Linked > textutil.MaxControl {
			return false
		}
		isBeside := slices.Contains(pager, i+1) || slices.Contains(pager, i-1)
		text := strings.ToLower(doc.BlockText(i))
		return slices.Contains(pager, i) || isBeside && (pageLabel.MatchString(text) || strings.HasSuffix(text, ":"))
	})
	if len(kept) == 0 {
		return story.Body
	}
	return kept
}
