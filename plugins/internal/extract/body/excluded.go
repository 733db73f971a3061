package body

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/internal/extract/hint"
	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
)

// excludedElements marks the elements under the root, counted from it, that are no part of the article's text.
func (f *finder) excludedElements(group []int) []bool {
	root := &f.Elements[f.Root]
	// A container that is marked as the article's text stays, whatever the layout around it is called.
	marked := map[int]bool{}
	for _, member := range group {
		if f.Elements[member].Hints&hint.Body == 0 {
			continue
		}
		for up := member; up > f.Root && !marked[up]; up = f.Elements[up].Parent {
			marked[up] = true
		}
	}
	ignored := f.ignoredHints(group)
	excluded := []bool{false}
	for i := f.Root + 1; i < len(f.Elements) && f.Elements[i].Parent >= f.Root; i++ {
		e := &f.Elements[i]
		minor := 2*e.Text.Size() < root.Text.Size() && !marked[i]
		isCaptioned := func() bool { return f.IsFigure(i) && !isIllustratedPart(f.Outline, i, group) }
		excluded = append(excluded, excluded[e.Parent-f.Root] ||
			minor && (f.isExcludedByName(i, ignored[i]) || isCaptioned() || f.IsTeaser(i) || f.IsLinkBox(i)))
	}
	return excluded
}

// isExcludedByName is true of an element under the root whose hints, but for the ignored ones, keep it out of the body.
func (f *finder) isExcludedByName(i int, ignored hint.Set) bool {
	e := &f.Elements[i]
	against := e.Hints & hint.NotBody &^ ignored
	if against == hint.Clutter && isQuotation(f.Outline, i) {
		// a box named "social" may hold a post that the story cites
		return false
	}
	if against == hint.Head && outline.HeadingLevel(f.Tag(i)) > 0 {
		// a "subtitle" far from the headline is a subheading
		return f.proseBetween(f.Elements[f.Root].Blocks.From, e.Blocks.From) <= MinStory
	}
	return against != 0 && (e.Blocks.Size() < 3 || f.proseIn(e.Blocks) <= 2*minProseBox || !f.isProseDespiteName(i))
}

// ignoredHints gives the ambiguous hints on the boxes around the body's containers that most of the body has. They must
// be accidents of naming, or there would be no body left.
func (f *finder) ignoredHints(group []int) map[int]hint.Set {
	around := func(member int) (h hint.Set) {
		for up := member; up > f.Root; up = f.Elements[up].Parent {
			h |= f.Elements[up].Hints
		}
		return h
	}
	shares, total := map[hint.Set]float64{}, 0.0
	for _, member := range group {
		prose := f.proseIn(f.Elements[member].Blocks)
		shares[around(member)&(hint.NotBody|hint.Dialog)] += prose
		total += prose
	}
	ignored := map[int]hint.Set{}
	for _, member := range group {
		h := around(member) & (hint.NotBody | hint.Dialog)
		if h == 0 || h&^(ambiguousHints|hint.Aside) != 0 || 2*shares[h] <= total {
			continue
		}
		for up := member; up > f.Root; up = f.Elements[up].Parent {
			ignored[up] = h
		}
	}
	return ignored
}

// isQuotation is true of a box with nothing but an embedded post.
func isQuotation(doc *outline.Outline, i int) bool {
	e := &doc.Elements[i]
	if e.Blocks.Size() == 0 || e.Blocks.Size() > TitleReach || e.Links.Size() == 0 {
		return false
	}
	return !slices.ContainsFunc(doc.Blocks[e.Blocks.From:e.Blocks.To], func(b outline.Block) bool { return !b.Quoted })
}

// isIllustratedPart is true of a box with a picture that is one of many like boxes of the text, as the steps of a guide
// are. Its words are then no caption.
func isIllustratedPart(doc *outline.Outline, i int, group []int) bool {
	const minParts = 4
	next, _ := slices.BinarySearch(group, i)
	holdsPart := next < len(group) && doc.CommonAncestor(i, group[next]) == i
	return holdsPart && len(group) >= minParts && doc.Tag(i) != atom.Figure
}

// crossReference matches the start of a line that sends the reader elsewhere.
var crossReference = regexp.MustCompile(`^[^\pL\d]*(?:read (?:more|also|next)|also read|see also|related(?: \pL+)?|` +
	`more(?: on this| from \pL+)?|recommended|watch|` +
	`lesen sie (?:auch|mehr)|auch interessant|mehr zum thema|(?:à )?lire aussi|voir aussi|lee también|leer más|` +
	`te puede interesar|leggi anche|leia (?:também|mais)|lees ook|läs också|les også)\s*(?:[:|»>–-]|$)`)

// isCrossReference tests the start of the line first, since the pattern is slow.
func isCrossReference(line string) bool {
	line = strings.ToLower(line[:min(len(line), 40)])
	words := strings.TrimLeftFunc(line, func(r rune) bool { return !unicode.IsLetter(r) })
	return textutil.HasAnyPrefix(words, "re", "also", "see", "more", "watch", "l", "auch", "mehr", "à", "voir",
		"te ") &&
		crossReference.MatchString(line)
}

// isBoilerplate is true of a line such as "Advertisement" or "Sign up", which is no part of the story.
func isBoilerplate(text string) bool {
	text = strings.ToLower(text)
	switch strings.Trim(text, " -–—:.*") {
	case "advertisement", "advertisements", "advert", "ad", "anzeige", "werbung",
		"publicité", "publicidad", "pubblicità", "publicidade", "annonse", "share",
		"share this", "share this article", "comments", "loading", "sponsored":
		return true
	}
	return isCrossReference(text) ||
		textutil.HasAnyPrefix(strings.TrimLeft(text, "([ "), "©", "copyright ", "photo:",
			"photo by ", "image:", "foto:", "credit:", "photo credit", "image credit",
			"tags:", "click here", "sign up ", "subscribe ", "follow us ", "like us on") ||
		textutil.ContainsAny(text, "all rights reserved", "our newsletter", "continues below",
			"continue reading", "follow him on", "follow her on") ||
		strings.HasPrefix(text, "your browser does not support") || isPlayersNotice(text)
}

// isLabelledLink is true of a few words and a colon before the linked title of another post. In any language,
// that is how a story sends its reader elsewhere.
func isLabelledLink(doc *outline.Outline, i int) bool {
	b := &doc.Blocks[i]
	if b.Kind == outline.ListItem || b.Linked < 20 || b.Size-b.Linked > 25 {
		return false
	}
	l := doc.LinkIn(i)
	if l == nil || l.At <= b.Text.From || !strings.HasSuffix(strings.TrimRight(doc.Text[b.Text.From:l.At], " "), ":") {
		return false
	}
	return !doc.LinksAway(i) && !strings.HasPrefix(l.Href, "mailto:")
}

// isStoryLink is true of a linked line that the writer put there: a source or a round-up's subheading, which lead to
// other sites, or a subheading that links to itself.
func (f *finder) isStoryLink(i int, contained bool) bool {
	if !f.IsHeading(i) {
		return contained && f.Blocks[i].Kind == outline.Paragraph && f.LinksAway(i)
	}
	l := f.LinkIn(i)
	headsProse := i+1 < len(f.Blocks) && f.proseWeight(i+1) > 40
	return l != nil && headsProse && (f.LinksAway(i) || strings.HasPrefix(l.Href, "#"))
}

// isPlayersNotice is true of a lower-case line that does nothing but ask for JavaScript on behalf of a player.
func isPlayersNotice(text string) bool {
	return asksForScripts(text) && textutil.ContainsAny(text, "enable javascript", "video", "vidéo", "audio",
		"player") &&
		len(WithoutScriptNotice(text)) < textutil.MaxControl
}

// asksForScripts is true of a lower-case text that tells the reader to switch JavaScript on.
func asksForScripts(text string) bool {
	return strings.Contains(text, "javascript") && textutil.ContainsAny(text, "enable javascript",
		"javascript is disabled", "javascript is required", "requires javascript", "javascript enabled",
		"turn on javascript", "aktivieren sie", "javascript aktivier", "activez", "activer javascript", "activa ",
		"habilit")
}

// WithoutScriptNotice gives a lower-case text without the sentences that ask for JavaScript.
func WithoutScriptNotice(text string) string {
	var rest strings.Builder
	for line := range strings.Lines(text) {
		for sentence := range strings.SplitAfterSeq(line, ". ") {
			if !asksForScripts(sentence) {
				rest.WriteString(sentence)
			}
		}
	}
	return rest.String()
}
