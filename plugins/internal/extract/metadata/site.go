package metadata

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/furrow/furrow/plugins/internal/extract/textutil"
	"github.com/furrow/furrow/plugins/internal/topic"
)

// TitleSeparator includes the Hangul letter that Korean sites use as a bar.
var TitleSeparator = regexp.MustCompile(` (?:[-|–—·•»«›:/~]|::|//|--) |\s?[|｜ㅣ│：]\s?|: `)

const (
	// mastheadBlocks is how far into a page the heading with the site's name is looked for.
	mastheadBlocks = 10
	// maxTitleParts bounds the separators of one title that are tried.
	maxTitleParts = 5
	// bars are the separators that never stand inside a headline.
	bars = "|｜ㅣ│»«"
)

// Site holds what a site is called, each name as bare letters and digits.
type Site struct {
	// shown is the masthead's name, and inferred the part of the window's title that is not the headline.
	host, declared, learnt, shown, inferred string
	// title is the window's, as written.
	title string
}

func (m *Metadata) readSite() Site {
	names := Site{title: m.doc.Title, learnt: textutil.NameKey(m.learntName)}
	names.host, names.declared = textutil.NameKey(topic.Hostname(m.doc.URL)), textutil.NameKey(m.SiteName())
	for i := range min(len(m.doc.Blocks), mastheadBlocks) {
		if m.doc.IsHeading(i) && m.doc.LeadsHome(i) {
			names.shown = textutil.NameKey(textutil.Clip(m.doc.BlockText(i), textutil.MaxLabel))
			break
		}
	}
	names.inferred = m.inferName(&names)
	return names
}

// inferName finds the site's name in the window's title, if no known name is there. It is the side of a separator
// that has less evidence of being the headline, however long it is.
func (m *Metadata) inferName(known *Site) (name string) {
	title := textutil.Clip(known.title, textutil.MaxHeadline)
	cuts := separatorsIn(title)
	if len(cuts) == 0 || known.withoutName(title, cuts) != title || m.doc.Location.IsFrontPage() {
		return ""
	}
	best := m.headlineEvidence(title)
	for _, cut := range cuts[:min(len(cuts), maxTitleParts)] {
		if strings.ContainsAny(title[cut[0]:cut[1]], ":：") && !strings.Contains(title[cut[0]:cut[1]], "::") {
			continue // it follows a kicker
		}
		head, tail := title[:cut[0]], title[cut[1]:]
		forHead, forTail := m.headlineEvidence(head), m.headlineEvidence(tail)
		// A dash may stand inside a headline, and the site's name seldom comes first, so both need more evidence.
		switch isBar := strings.ContainsAny(title[cut[0]:cut[1]], bars); {
		case forTail < 0:
			return textutil.NameKey(tail)
		case forHead < 0:
			return textutil.NameKey(head)
		case forHead > max(forTail, best) && (isBar || forHead >= 1):
			name, best = tail, forHead
		case forTail > max(forHead, best) && forTail >= 1:
			name, best = head, forTail
		}
	}
	return textutil.NameKey(name)
}

// headlineEvidence adds up how a text is shown, 1 for a heading and 0.5 for another line, and how well the URL spells
// it. It is negative for the text of a link to the front page.
func (m *Metadata) headlineEvidence(text string) (evidence float64) {
	doc := m.doc
	for i := range doc.Links {
		l := &doc.Links[i]
		if l.Block >= 0 && (l.Label == text || strings.TrimSpace(doc.TextOf(doc.Elements[l.Element].Text)) == text) {
			if target, _ := doc.Locate(l.Href); target.IsFrontPage() && target.Host == doc.Location.Host {
				return -1
			}
			break
		}
	}
	for i := range doc.Blocks {
		if doc.Blocks[i].Linked > 0 || doc.BlockText(i) != text {
			continue
		}
		evidence = 0.5
		if doc.IsHeading(i) {
			evidence = 1
			break
		}
	}
	slug := textutil.Words(textutil.Clip(path.Base(doc.Location.Path), textutil.MaxHeadline))
	if likeness := textutil.Likeness(textutil.Words(text), slug); likeness >= 0.5 {
		evidence += 0.9 * likeness
	}
	return evidence
}

// IsName is true of a text that is the site's declared or learnt name, or the start of its host.
func (s *Site) IsName(text string) bool {
	if len(text) > 2*textutil.MaxLabel {
		return false
	}
	name := textutil.NameKey(text)
	bare := strings.TrimPrefix(name, "the")
	startsHost := strings.HasPrefix(s.host, bare) || strings.HasPrefix(s.host, name)
	isNearly := len(bare) > 2 && (startsHost || bare == strings.TrimPrefix(s.declared, "the"))
	return name != "" && (name == s.declared || name == s.learnt || isNearly)
}

// withoutName cuts any name of the site off either end of a title. The name may hold separators of its own.
// IsName leaves out the masthead and the inferred name, since on a blog they are often the author's.
func (s *Site) withoutName(title string, cuts [][]int) string {
	isName := func(text string) bool {
		key := textutil.NameKey(text)
		return key != "" && (key == s.shown || key == s.inferred) || s.IsName(text)
	}
	for _, cut := range cuts[max(len(cuts)-maxTitleParts, 0):] {
		if isName(title[cut[1]:]) {
			return title[:cut[0]]
		}
	}
	for _, cut := range slices.Backward(cuts[:min(len(cuts), maxTitleParts)]) {
		if isName(title[:cut[0]]) {
			return title[cut[1]:]
		}
	}
	return title
}

// separatorsIn gives the places of a title's separators. It looks for their marks first, since the pattern is slow.
func separatorsIn(title string) [][]int {
	if !textutil.ContainsAny(title, ": ", "- ", "/ ", "~ ") && !strings.ContainsAny(title, "|–—·•»«›｜ㅣ│：") {
		return nil
	}
	return TitleSeparator.FindAllStringIndex(title, -1)
}

// TrimFrom drops the parts at either end of a title that name the site or its section.
func (s *Site) TrimFrom(title string) string {
	for title = textutil.Clip(title, textutil.MaxHeadline); ; {
		cuts := separatorsIn(title)
		if len(cuts) == 0 {
			return title
		}
		first, last := cuts[0], cuts[len(cuts)-1]
		head, tail := title[:first[0]], title[last[1]:]
		isLabel := func(part string, cut []int) bool {
			return strings.ContainsAny(title[cut[0]:cut[1]], bars) && 2*len(part) < len(title)
		}
		switch bare := s.withoutName(title, cuts); {
		case bare != title:
			title = bare
		case isLabel(tail, last):
			title = title[:last[0]]
		case isLabel(head, first):
			title = title[first[1]:]
		case title == s.title && title[last[0]] == ' ' && last[0] > 2*len(tail) && isProperName(tail):
			title = title[:last[0]]
		default:
			return title
		}
	}
}

// isProperName is true of up to three words, none of which starts in lower case.
func isProperName(text string) bool {
	words := strings.Fields(text)
	return len(words) <= 3 && !slices.ContainsFunc(words, func(word string) bool {
		first, _ := utf8.DecodeRuneInString(word)
		return unicode.IsLower(first)
	})
}
