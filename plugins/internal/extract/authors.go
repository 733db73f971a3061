package extract

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"
)

const maxAuthors = 20

var (
	bylineStart   = regexp.MustCompile(`(?i)^[^\pL\d]*(?:(?:written|posted|words|story|reported|reporting|text|écrit|publié|escrito) )?(?:by|von|par|por|di|door|av|af|authors?|autor(?:in)?|auteur)(?:\s*:\s*|\s+)`)
	nameSeparator = regexp.MustCompile(`(?i)\s*[,;|/•·、&\n]\s*|\s+(?:and|und|et|avec|with|og|och|[-–—])\s+`)
	// afterName matches the start of what follows a name in a byline.
	afterName = regexp.MustCompile(`\s+(?:for|in|at|on|à|is|Published|Updated|Posted)\s.*|\s*\([^)]*\)?|\s+\S*[@\d].*`)
	jobTitle  = regexp.MustCompile(`(?i)(?:(?:senior|chief|staff|contributing|associate|managing|deputy|special|political|business|news|farm|markets?|guest|freelance) )*` +
		`\b(?:reporter|writer|editor|correspondent|columnist|contributor|journalist|analyst|producer|photographer|specialist|director|redakteur(?:in)?|korrespondent(?:in)?|journaliste)s?\b.*`)
)

// authors takes the names from the first source that has any.
func (p *page) authors() []string {
	m := p.meta
	for _, source := range []func() []string{
		func() []string { return p.chosen.authors },
		func() []string { return m.values(m.article, "author", "name") },
		func() []string {
			return p.withoutPublisher(slices.Concat(m.tags["author"], m.tags["article:author"], m.tags["parsely-author"], m.tags["dc.creator"], m.tags["byl"]))
		},
		p.markedBylines,
		p.spelledByline,
	} {
		if names := namesIn(source()); len(names) > 0 {
			return names
		}
	}
	return nil
}

func (p *page) withoutPublisher(bylines []string) []string {
	return slices.DeleteFunc(bylines, p.isSiteName)
}

func namesIn(bylines []string) (names []string) {
	for _, byline := range bylines[:min(len(bylines), maxAuthors)] {
		if byline = clip(tidy(byline), 400); hasAnyPrefix(byline, "http", "@", "/") {
			continue
		}
		for _, name := range nameSeparator.Split(withoutBy(byline), -1) {
			name = afterName.ReplaceAllString(withoutBy(name), "")
			if title := jobTitle.FindStringIndex(name); title != nil {
				if name = name[:title[0]]; len(strings.Fields(name)) < 2 { // "Arable editor" holds no name
					continue
				}
			}
			name = strings.Trim(name, " :-–—")
			if isName(name) && len(names) < maxAuthors && !slices.ContainsFunc(names, func(had string) bool { return strings.EqualFold(had, name) }) {
				names = append(names, name)
			}
		}
	}
	return names
}

// withoutBy leaves alone the "Di" of Di Smith and the "Von" of Von Hale, after which a single word remains.
func withoutBy(byline string) string {
	rest := bylineStart.ReplaceAllString(byline, "")
	if !strings.Contains(rest, " ") && hasAnyPrefix(byline, "Di ", "Von ") && rest != strings.ToUpper(rest) && rest != strings.ToLower(rest) {
		return byline
	}
	return rest
}

func isName(name string) bool {
	switch strings.ToLower(name) {
	case "by", "admin", "author", "jr", "jr.", "phd", "ph.d.", "follow", "share", "published", "updated":
		return false
	}
	return len(name) >= 2 && len(name) <= 60 && len(strings.Fields(name)) <= 6 && strings.ContainsFunc(name, unicode.IsLetter) && !strings.ContainsAny(name, "@0123456789:")
}

// nearStory is the stretch of text in which the story's own byline and date are expected.
func (p *page) nearStory() span {
	near := span{0, 0}
	if len(p.body) > 0 {
		near = span{p.blocks[p.body[0]].text.from - 600, p.blocks[p.body[len(p.body)-1]].text.to + 200}
	}
	if p.headlineBlock >= 0 {
		headline := p.blocks[p.headlineBlock].text
		near = span{headline.from - 120, max(near.to, headline.to+400)}
	}
	return near
}

// isBesideStory is true of an element in a teaser, a comment or a caption, whose names and dates are somebody else's.
func (p *page) isBesideStory(element int) bool {
	for up := element; up != 0 && !p.elements[up].blocks.contains(p.headlineBlock) && up != p.root; up = p.elements[up].parent {
		if p.elements[up].hints&(hintComments|hintCaption|hintNavigation) != 0 || p.isTeaser(up) {
			return true
		}
	}
	return false
}

// markedBylines reads the first element near the story that is marked as a byline, preferring the links in it.
func (p *page) markedBylines() (bylines []string) {
	near := p.nearStory()
	for i := range p.elements {
		e := &p.elements[i]
		if e.hints&hintByline == 0 || !near.contains(e.text.from) || e.text.size() < 3 || e.text.size() > 200 || p.isBesideStory(i) {
			continue
		}
		if p.tag(i) == atom.A {
			e = &p.elements[e.parent]
		}
		for _, l := range p.links[e.links.from:e.links.to] {
			if p.elements[l.element].hints&hintByline != 0 || containsAny(l.href, "author", "autor", "auteur", "profile", "people", "staff", "/by/") {
				bylines = append(bylines, p.elementText(l.element, 200))
			}
		}
		if len(namesIn(bylines)) == 0 {
			first, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(p.textOf(p.elements[i].text)), "By\n"), "\n")
			bylines = []string{first}
		}
		if len(namesIn(bylines)) > 0 {
			return bylines
		}
	}
	return nil
}

// spelledByline looks for a short line like "By Ann Lee" around the start of the story.
func (p *page) spelledByline() []string {
	start := p.headlineBlock
	if start < 0 && len(p.body) > 0 {
		start = p.body[0]
	}
	for i := max(start-2, 0); i < min(start+8, len(p.blocks)); i++ {
		text := p.blockText(i)
		if len(text) > 150 || i == p.headlineBlock {
			continue
		}
		if _, after, found := strings.Cut(text, " by "); found && !endsLikeSentence(text) && strings.ContainsAny(text, "0123456789") {
			text = "By " + after // as in "Posted on 2 March 2026 by Ann Lee"
		}
		if rest := withoutBy(text); rest != text && rest != "" && unicode.IsUpper([]rune(rest)[0]) && (len(text) < 40 || !endsLikeSentence(text)) {
			return []string{text}
		}
	}
	return nil
}
