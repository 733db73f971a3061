package analysis

import (
	"regexp"
	"strings"
)

var (
	// The rules need not give real words, only the same one for both spellings.
	iseEnding = regexp.MustCompile(`^(.{3,}[iy])s(e|es|ed|er|ers|ing|ation|ations)$`)
	ourEnding = regexp.MustCompile(`^(.{3,}|od)our(|s|ed|er|ers|ing|al|able|ite|ites|hood)$`)
	reEnding  = regexp.MustCompile(`^(.{2,}[tb])re(|s)$`)

	oddSpellings = strings.NewReplacer(
		"plough", "plow", "mould", "mold", "sulph", "sulf", "programme", "program", "defence", "defense",
		"licence", "license", "offence", "offense", "aluminium", "aluminum", "anaem", "anem", "faec", "fec",
		"foet", "fet", "oestr", "estr", "haem", "hem", "paed", "ped", "rrhoea", "rrhea", "yoghurt", "yogurt",
		"draught", "draft", "woollen", "woolen", "chilli", "chili",
	)
)

// american brings a British spelling to the American one.
func american(word string) string {
	word = oddSpellings.Replace(word)
	switch {
	case strings.Contains(word, "our"):
		return ourEnding.ReplaceAllString(word, "${1}or$2")
	case strings.HasSuffix(word, "re") || strings.HasSuffix(word, "res"):
		return reEnding.ReplaceAllString(word, "${1}er$2")
	case strings.Contains(word, "is") || strings.Contains(word, "ys"):
		return iseEnding.ReplaceAllString(word, "${1}z$2")
	}
	return word
}
