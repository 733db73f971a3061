package extract

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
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

// pagination places a page in an article over several pages. It is zero for an article on one page.
type pagination struct {
	number            int
	nextURL, firstURL string
}

// pageURL is a URL split into that of the whole article and a page's index.
type pageURL struct {
	stem string
	// index is 0 if the URL has none.
	index int
	// named is true if a word such as "page" goes with the index, which may otherwise be an id or part of a title.
	named bool
}

// whole gives a location as the URL of a first page.
func (l location) whole() pageURL {
	return pageURL{stem: l.host + l.path + "?" + l.query.Encode()}
}

// split takes a page's index off a location, if it seems to have one.
func (l location) split() pageURL {
	for _, name := range pageParameters {
		if !l.query.Has(name) {
			continue
		}
		if index, err := strconv.Atoi(l.query.Get(name)); err == nil && index >= 0 {
			l.query = maps.Clone(l.query)
			delete(l.query, name)
			return pageURL{stem: l.whole().stem, index: index, named: true}
		}
	}
	match := pageSuffix.FindStringSubmatch(l.path)
	if match == nil {
		return l.whole()
	}
	index, _ := strconv.Atoi(match[3]) // two digits
	l.path = strings.TrimSuffix(l.path, match[0])
	if !strings.HasSuffix(l.path, match[4]) {
		l.path += match[4]
	}
	return pageURL{stem: l.whole().stem, index: index, named: match[2] != ""}
}

// pagerLink is a link that is labelled as those of a pager are.
type pagerLink struct {
	*link
	target location
	// number is the page's number in the label, or 0.
	number int
	// saysPage is true if the label speaks of a page, and so not of the next post.
	saysPage bool
}

// readPagination goes by URLs, since labels and rel="next" serve for the next post as well: the pages of one article
// differ in nothing but an index. It takes the pager out of the body.
func (p *page) readPagination() pagination {
	if len(p.body) == 0 || p.location.host == "" {
		return pagination{}
	}
	links := p.pagerLinks()
	found, pager := p.paginate(p.location.whole(), links)
	if own := p.location.split(); found.nextURL == "" && own.index > 0 {
		found, pager = p.paginate(own, links)
	}
	if found != (pagination{}) {
		p.dropPager(pager)
	}
	return found
}

// paginate reads the links to pages with the given stem, and gives their blocks.
func (p *page) paginate(own pageURL, links []pagerLink) (found pagination, pager []int) {
	indexes := make([]int, len(links))
	// Some sites count from 0, so that index 1 is the second page.
	offset, isPaged := 0, own.index == 0 || own.named
	for i, l := range links {
		indexes[i] = p.indexOf(l, own)
		switch index := indexes[i]; {
		case index > 0 && l.number == index+1, index == 0 && own.index == 1 && own.named:
			offset = 1
		case index == 0 && (l.number == 1 || l.saysPage || strings.Contains(l.rel, "prev")),
			index > 0 && l.number == index:
			isPaged = true
		}
	}
	if !isPaged {
		return pagination{}, nil
	}
	number := func(index int) int { return max(index+weigh(offset, index > 0), 1) }
	for i, l := range links {
		if indexes[i] < 0 {
			continue
		}
		pager = append(pager, l.block)
		if n := number(indexes[i]); n == number(own.index)+1 && found.nextURL == "" {
			found.nextURL = p.absolute(l.href)
		} else if n == 1 && number(own.index) > 1 && found.firstURL == "" {
			found.firstURL = p.absolute(l.href)
		}
	}
	if canonical, ok := p.locate(p.canonical); ok && found.firstURL == "" && len(pager) > 0 &&
		number(own.index) > 1 && canonical.whole().stem == own.stem {
		found.firstURL = p.absolute(p.canonical)
	}
	if found.nextURL != "" || len(pager) > 0 && number(own.index) > 1 {
		found.number = number(own.index)
	}
	return found, pager
}

// indexOf gives the index of the page of this article to which a link leads, or -1.
func (p *page) indexOf(l pagerLink, own pageURL) int {
	if l.target.whole().stem == own.stem {
		return 0
	}
	to := l.target.split()
	// A second post of the same title gets "-2", and one that is numbered "/2" may follow "/1".
	isSubpath := own.index == 0 && strings.HasPrefix(l.target.path, p.location.path+"/") && p.location.slugWords() > 1
	isPage := to.named || isSubpath || l.saysPage || l.number > 0 || own.index > 0
	if to.stem != own.stem || !isPage {
		return -1
	}
	return to.index
}

// pagerLinks gives the links around the body that a pager might have. Those that page through comments or a
// sidebar's list are left out, and so are any others to the same URLs.
func (p *page) pagerLinks() (links []pagerLink) {
	var foreign []string
	if target, ok := p.locate(p.previous); ok {
		links = append(links, pagerLink{link: &link{href: p.previous, rel: "prev", block: -1}, target: target})
	}
	comments := -1
	for i := range p.links {
		l, ok := p.readPagerLink(&p.links[i])
		if !ok {
			continue
		}
		if len(links)+len(foreign) == maxPagerLinks {
			break
		}
		if comments < 0 {
			comments = p.commentsStart()
		}
		if l.block > comments || p.isForeignPager(l) {
			foreign = append(foreign, l.target.whole().stem)
		} else if l.block <= p.body[len(p.body)-1]+pagerReach {
			links = append(links, l)
		}
	}
	return slices.DeleteFunc(links, func(l pagerLink) bool {
		return l.block < 0 && slices.Contains(foreign, l.target.whole().stem)
	})
}

func (p *page) isForeignPager(l pagerLink) bool {
	around := p.hintsAround(l.element, p.body[0])
	_, fragment, _ := strings.Cut(l.href, "#")
	return l.block >= 0 && (around&(hintComments|hintAside) != 0 || strings.Contains(fragment, "comment"))
}

// readPagerLink reports whether a link is labelled with a number, or as the next, the previous or the first.
func (p *page) readPagerLink(l *link) (pagerLink, bool) {
	found := pagerLink{link: l}
	isStep := containsAny(l.rel, "next", "prev")
	if l.block < 0 && !isStep || l.block >= 0 && l.block < p.headlineBlock || strings.HasPrefix(l.href, "#") {
		return found, false
	}
	if l.block >= 0 {
		label := strings.TrimSpace(p.textOf(p.elements[l.element].text))
		if label == "" {
			label = l.label
		}
		label = label[:min(len(label), maxControl)]
		isStep = isStep || isStepLabel(label)
		found.number = numberInLabel(label)
		found.saysPage = isStep && containsAny(strings.ToLower(label),
			"page", "seite", "página", "pagina", "页", "頁", "ページ", "страница")
	}
	if !isStep && found.number == 0 {
		return found, false
	}
	var ok bool
	found.target, ok = p.locate(l.href)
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
	start := appendLower(make([]byte, 0, labelStart), words[:min(len(words), labelStart)])
	return hasAnyPrefix(string(start), "next", "prev", "first", "continue", "weiter", "nächste", "zurück", "vorherige",
		"page suiv", "page préc", "suivant", "siguiente", "anterior", "página", "pagina", "próxima", "avanti",
		"volgende", "далее", "следующая", "次", "前", "下一", "上一", "다음")
}

// dropPager takes out of the body the short lines that hold a pager's links, and the labels beside them.
func (p *page) dropPager(pager []int) {
	kept := slices.DeleteFunc(slices.Clone(p.body), func(i int) bool {
		b := &p.blocks[i]
		if b.size-b.linked > maxControl {
			return false
		}
		isBeside := slices.Contains(pager, i+1) || slices.Contains(pager, i-1)
		text := strings.ToLower(p.blockText(i))
		return slices.Contains(pager, i) || isBeside && (pageLabel.MatchString(text) || strings.HasSuffix(text, ":"))
	})
	if len(kept) > 0 {
		p.body = kept
	}
}
