package analysis

import (
	"fmt"
	"strings"
	"unicode"
)

// maxKeywordWords is more than any name has. What is longer is a sentence, which no article will repeat.
const maxKeywordWords = 12

// CheckKeyword says why a keyword can never match, or returns nil.
func (a *Analyzer) CheckKeyword(keyword string) error {
	tokens := a.Tokens(keyword, "en")
	var problem string
	switch {
	case !strings.ContainsFunc(keyword, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }):
		problem = "it has no letter or digit"
	case Length(tokens) > maxKeywordWords:
		problem = fmt.Sprintf("it has more than %d words. Put commas between keywords", maxKeywordWords)
	case len(tokens) == 1 && tokens[0].language.isCommon(tokens[0].Written) && !strings.HasPrefix(keyword, "="):
		problem = "alone, this stop word is found only as a name. Give it a capital if it is one, " +
			"or a word of another language"
	default:
		return nil
	}
	return fmt.Errorf("%.60q can never match: %s", keyword, problem)
}
