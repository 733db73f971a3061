package extract

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/furrow/furrow/plugins/internal/topic"
)

// titleSeparator includes the Hangul letter that Korean sites use as a bar.
var titleSeparator = regexp.MustCompile(` (?:[-|–—·•»«›:/~]|::|//|--) |\s?[|｜ㅣ│：]\s?|: `)

// title is one of a page's names for itself.
type title struct {
	text  string
	words []string
}

func newTitle(text string) title {
	return title{text, wordsOf(text)}
}

// says is true of two titles with the same words.
func (t title) says(other title) bool {
	return len(t.words) > 0 && slices.Equal(t.words, other.words)
}

// titles are those in the metadata, without the site's name. Any may be empty.
type titles struct {
	structured, shared, tweeted, window title
}

func (p *page) readTitles() titles {
	m := p.meta
	last, lastRead := "", title{} // most pages declare one title several times
	read := func(text string) title {
		if text == last {
			return lastRead
		}
		last, lastRead = text, title{}
		if bare := p.withoutSiteName(text); !p.isSiteName(bare) {
			lastRead = newTitle(bare)
		}
		return lastRead
	}
	return titles{
		structured: read(m.value(m.article, "headline", "@value")),
		shared:     read(m.tag("og:title")),
		tweeted:    read(m.tag("twitter:title")),
		window:     newTitle(p.withoutSiteName(p.title)),
	}
}

func (t *titles) all() [4]title {
	return [4]title{t.structured, t.shared, t.tweeted, t.window}
}

// agreement is the likeness of some words to the nearest title.
func (t *titles) agreement(words []string) (best float64) {
	for _, title := range t.all() {
		best = max(best, likeness(words, title.words))
	}
	return best
}

// include also allows for the site's name that Chinese sites join to the window's title with a bare "-" or "_".
func (t *titles) include(text string) bool {
	rest, isStart := strings.CutPrefix(t.window.text, text)
	return text == t.structured.text || text == t.shared.text || text == t.tweeted.text ||
		isStart && (rest == "" || len(rest) < len(text) && hasAnyPrefix(rest, "-", "_"))
}

// withoutSiteName drops the parts at either end of a title that name the site or its section.
func (p *page) withoutSiteName(title string) string {
	for title = clip(title, maxHeadlineBytes); ; {
		if !containsAny(title, ": ", "- ", "/ ", "~ ", "|", "–", "—", "·", "•", "»", "«", "›", "｜", "ㅣ", "│", "：") {
			return title // which is quicker to see than by the pattern
		}
		cuts := titleSeparator.FindAllStringIndex(title, -1)
		if len(cuts) == 0 {
			return title
		}
		first, last := cuts[0], cuts[len(cuts)-1]
		head, tail := title[:first[0]], title[last[1]:]
		// A bar never stands inside a headline, while a dash or a colon may.
		isLabel := func(part string, cut []int) bool {
			return p.isSiteName(part) || strings.ContainsAny(title[cut[0]:cut[1]], "|｜ㅣ│»«") && 2*len(part) < len(title)
		}
		switch {
		case p.isSiteName(tail), p.isMasthead(tail):
			title = title[:last[0]]
		case p.isSiteName(head), p.isMasthead(head):
			title = title[first[1]:]
		case isLabel(tail, last):
			title = title[:last[0]]
		case isLabel(head, first):
			title = title[first[1]:]
		case title == p.title && title[last[0]] == ' ' && last[0] > 2*len(tail) && isProperName(tail):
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

// mastheadBlocks is how far into a page the heading with the site's name is looked for.
const mastheadBlocks = 10

// siteNames are what a site is called, each as bare letters and digits.
type siteNames struct{ host, declared, shown string }

func (p *page) readSiteNames() siteNames {
	names := siteNames{host: squeeze(topic.Hostname(p.url)), declared: squeeze(p.meta.siteName())}
	for i := range min(len(p.blocks), mastheadBlocks) {
		if p.blocks[i].kind == heading && p.leadsHome(i) {
			names.shown = squeeze(clip(p.blockText(i), maxLabel))
			break
		}
	}
	return names
}

func squeeze(name string) string {
	return strings.Join(wordsOf(name), "")
}

// isMasthead is apart from isSiteName because a blog's masthead is often the name of its author.
func (p *page) isMasthead(text string) bool {
	return p.site.shown != "" && squeeze(text) == p.site.shown
}

func (p *page) isSiteName(text string) bool {
	if len(text) > 60 {
		return false
	}
	name := squeeze(text)
	bare := strings.TrimPrefix(name, "the")
	startsHost := strings.HasPrefix(p.site.host, bare) || strings.HasPrefix(p.site.host, name)
	isNearly := len(bare) > 2 && (startsHost || bare == strings.TrimPrefix(p.site.declared, "the"))
	return name != "" && (name == p.site.declared || isNearly)
}
