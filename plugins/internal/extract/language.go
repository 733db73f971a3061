package extract

import (
	"cmp"
	"strings"

	"github.com/abadojack/whatlanggo"
)

// languageSample is small because detection costs more than parsing the same bytes.
const languageSample = 300

// readLocale gives the page's own account of its language and region, such as "en-gb".
func (p *page) readLocale() string {
	m := p.meta
	declared, other := strings.TrimSpace(clip(p.lang, maxLabel)), m.tag("og:locale", "content-language", "dc.language", "language")
	if len(declared) == 2 && strings.HasPrefix(other, declared) {
		declared = other
	}
	return strings.ToLower(strings.ReplaceAll(cmp.Or(declared, other, m.value(m.article, "inLanguage", "alternateName")), "_", "-"))
}

// language trusts the declared language, and otherwise looks at the start of the text.
func (p *page) language(text string) string {
	code, _, _ := strings.Cut(p.locale, "-")
	if (len(code) == 2 || len(code) == 3) && strings.Trim(code, "abcdefghijklmnopqrstuvwxyz") == "" {
		return code
	}
	if len(text) < 40 {
		return ""
	}
	sample := clip(text, languageSample)
	if shared(wordsOf(sample), []string{"the", "and", "that", "with", "said", "from", "this", "which", "have", "their"}) >= 4 {
		return "en"
	}
	if guess := whatlanggo.Detect(sample); guess.Confidence > 0.5 {
		return guess.Lang.Iso6391()
	}
	return ""
}
