package metadata

import (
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

// mastheadBlocks is how far into a page the heading with the site's name is looked for.
const mastheadBlocks = 10

// Site holds what a site is called, each name as bare letters and digits.
type Site struct {
	host, declared, shown string
	// title is the window's, as written.
	title string
}

func (m *Metadata) readSite() Site {
	names := Site{title: m.doc.Title}
	names.host, names.declared = textutil.NameKey(topic.Hostname(m.doc.URL)), textutil.NameKey(m.SiteName())
	for i := range min(len(m.doc.Blocks), mastheadBlocks) {
		if m.doc.IsHeading(i) && m.doc.LeadsHome(i) {
			names.shown = textutil.NameKey(textutil.Clip(m.doc.BlockText(i), textutil.MaxLabel))
			break
		}
	}
	return names
}

// IsName is true of a text that is the site's declared name, or the start of its host.
func (s *Site) IsName(text string) bool {
	if len(text) > 60 {
		return false
	}
	name := textutil.NameKey(text)
	bare := strings.TrimPrefix(name, "the")
	startsHost := strings.HasPrefix(s.host, bare) || strings.HasPrefix(s.host, name)
	isNearly := len(bare) > 2 && (startsHost || bare == strings.TrimPrefix(s.declared, "the"))
	return name != "" && (name == s.declared || isNearly)
}

// isMasthead is true of the heading that links to the front page. IsName leaves that out, since on a blog it is often
// the author's name.
func (s *Site) isMasthead(text string) bool {
	return s.shown != "" && textutil.NameKey(text) == s.shown
}

// TrimFrom drops the parts at either end of a title that name the site or its section.
func (s *Site) TrimFrom(title string) string {
	for title = textutil.Clip(title, textutil.MaxHeadline); ; {
		if !textutil.ContainsAny(title, ": ", "- ", "/ ", "~ ", "|", "–", "—", "·", "•", "»", "«", "›", "｜", "ㅣ",
			"│", "：") {
			return title // which is quicker to see than by the pattern
		}
		cuts := TitleSeparator.FindAllStringIndex(title, -1)
		if len(cuts) == 0 {
			return title
		}
		first, last := cuts[0], cuts[len(cuts)-1]
		head, tail := title[:first[0]], title[last[1]:]
		// A bar never stands inside a headline, while a dash or a colon may.
		isLabel := func(part string, cut []int) bool {
			return s.IsName(part) || strings.ContainsAny(title[cut[0]:cut[1]], "|｜ㅣ│»«") && 2*len(part) < len(title)
		}
		switch {
		case s.IsName(tail), s.isMasthead(tail):
			title = title[:last[0]]
		case s.IsName(head), s.isMasthead(head):
			title = title[first[1]:]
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
