package extract

import (
	"slices"
	"strings"
)

// authors takes the names in the metadata, unless the page's byline says more or something else.
// Metadata often names the publisher, or whoever uploaded the story or built the site.
func (p *page) authors() []string {
	if chosen := p.authorsIn(p.chosen.authors); len(chosen) > 0 {
		return chosen
	}
	declared := p.structuredAuthors()
	isStructured := len(declared) > 0
	if !isStructured {
		declared = p.taggedAuthors()
	}
	if len(declared) == 0 {
		return p.undeclaredAuthors()
	}
	isPerson := strings.Contains(declared[0], " ") && !p.isSiteName(declared[0])
	isShown, hasCompany := p.findName(declared[len(declared)-1])
	if isPerson && isShown && !hasCompany {
		return declared
	}
	shown := p.shownAuthors(isPerson && isStructured) // a person in JSON-LD is seldom wrong
	switch {
	case len(shown) == 0 || p.isSiteName(shown[0]):
		return declared
	case !isStructured && !isShown && len(shown) == 1 && !sharesName(shown, declared):
		return shown
	case slices.ContainsFunc(shown, func(name string) bool { return !looksPersonal(name) }):
		return declared
	case !isPerson, !sharesName(shown, declared) && !isShown:
		return shown
	case len(shown) > len(declared) && sharesName(shown, declared) && sharesName(shown, declared[len(declared)-1:]):
		return shown
	}
	return declared
}

// undeclaredAuthors ends with an author tag that names the site, as it does on a blog that bears its writer's name.
func (p *page) undeclaredAuthors() []string {
	if shown := p.shownAuthors(false); len(shown) > 0 {
		return shown
	}
	for _, bylines := range [][]string{p.nameBesideDate(), p.agencyCredit(), p.meta.tags["author"]} {
		if names := p.authorsIn(bylines); len(names) > 0 {
			return names
		}
	}
	return nil
}

func (p *page) structuredAuthors() []string {
	for _, of := range []object{p.meta.article, p.meta.work, p.meta.webPage} {
		if names := p.authorsIn(p.meta.values(of, "author", "name")); len(names) > 0 {
			return names
		}
	}
	return nil
}

func (p *page) taggedAuthors() []string {
	m := p.meta
	var bylines []string
	for _, name := range []string{"author", "article:author", "parsely-author", "dc.creator", "byl"} {
		bylines = append(bylines, m.tags[name]...)
	}
	for _, name := range []string{"citation_author", "dcterms.creator", "sailthru.author", "cxenseparse:author"} {
		if len(bylines) == 0 {
			bylines = slices.Clone(m.tags[name])
		}
	}
	// Link previews show pairs of a label and a value.
	if len(bylines) == 0 && isByLabel(m.tag("twitter:label1")) {
		bylines = []string{m.tag("twitter:data1")}
	}
	return p.authorsIn(slices.DeleteFunc(bylines, p.isSiteName))
}

// findName looks for a name near the story, and says whether another seems to follow it.
func (p *page) findName(name string) (isShown, hasCompany bool) {
	near := p.nearStory()
	_, after, isShown := strings.Cut(p.text[max(near.from, 0):max(min(near.to, len(p.text)), 0)], name)
	return isShown, hasAnyPrefix(after, ", ", " and ", " And ", " & ", " und ", " et ")
}

// sharesName goes by last names, since first ones are shortened and middle ones left out.
func sharesName(some, others []string) bool {
	last := func(name string) string { return squeeze(name[strings.LastIndexByte(name, ' ')+1:]) }
	return slices.ContainsFunc(some, func(name string) bool { return last(name) == last(others[0]) })
}

// authorsIn cuts bylines into names. The site's name after a person's, in one byline, is an affiliation.
func (p *page) authorsIn(bylines []string) []string {
	names := namesIn(bylines)
	if len(names) == 0 {
		return nil
	}
	first := names[0]
	return slices.DeleteFunc(names, func(name string) bool {
		return name != first && p.isSiteName(name) && !slices.Contains(bylines, name)
	})
}
