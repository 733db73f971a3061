package extract_test

import (
	"strings"
	"testing"

	. "github.com/furrow/furrow/plugins/internal/extract/extracttest"
)

func languageOf(t *testing.T, declared string, paragraphs ...string) string {
	t.Helper()
	return Read(t, `<html lang="`+declared+`"><p>`+strings.Join(paragraphs, "<p>")).Language
}

func TestTextsLanguageBeatsTheTemplates(t *testing.T) {
	for language, paragraph := range StoryIn {
		for _, declared := range []string{"", "en-US", "de", language} {
			Equal(t, language+" declared as "+declared, languageOf(t, declared, paragraph), language)
		}
	}
	Equal(t, "English in a Polish template", languageOf(t, "pl", StoryIn["en"]), "en")
}

func TestDeclaredLanguageStandsAgainstWeakEvidence(t *testing.T) {
	Equal(t, "short text", languageOf(t, "pt-BR", First), "pt")
	Equal(t, "names and figures", languageOf(t, "en", strings.Repeat("Van Dijk 14, De Groot 11, Oosterhuis 9, Kooij 4. ", 9)), "en")
	Equal(t, "unknown to the detector", languageOf(t, "gl", StoryIn["pt"]), "gl")
	for _, language := range []string{"de", "pl"} {
		own := strings.Repeat(StoryIn[language]+" ", 4)
		Equal(t, "opening quotation in "+language, languageOf(t, language, StoryIn["en"], Third, own), language)
	}
}
