package forward

import (
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func TestAlertQuotesTheSentenceThatMatched(t *testing.T) {
	e := &event{Article: &furrowv1.Article{
		Language: "en", Summary: "A farm is shut.", MatchedSentences: []string{"Hens were culled."},
		Text: "A farm is shut. A bird had flu. Hens were culled.\nVets found bird flu. Bird flu has spread to ducks.",
	}}
	for match, want := range map[string]string{
		"": "Hens were culled.", `"bird flu"`: "Vets found bird flu.", `"bird flu" duck`: "Bird flu has spread to ducks.",
		"vet OR -bird": "Vets found bird flu.", "site:farm.test": "Hens were culled.", "shut": "",
	} {
		if got := newAlerts(&furrowv1.ArticleFilter{Match: match}).of(e).Sentence; got != want {
			t.Errorf("%s: got %q, want %q", match, got, want)
		}
	}
}
