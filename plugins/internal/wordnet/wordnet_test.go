package wordnet

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/furrow/furrow/plugins/sdk/analysis"
)

func relativesOf(t *testing.T, keywords string) (texts []string) {
	t.Helper()
	if Folder() == "" && os.Getenv("CI") != "true" {
		t.Skip("WordNet is not installed")
	}
	relatives, err := Expand(strings.Split(keywords, ", "), &analysis.Analyzer{})
	if err != nil {
		t.Fatal(err)
	}
	for _, relative := range relatives {
		texts = append(texts, relative.Text)
	}
	return texts
}

func TestAKeywordIsLookedUpAsTypedAndThenAsItsSingular(t *testing.T) {
	for _, c := range []struct{ keywords, wanted, unwanted string }{
		{"gas", "gaseous state", "gallium"},
		{"species", "endangered species", "coinage"},
		{"calves, cattle", "dogie", "gastrocnemius"},
		{"geese", "gosling", ""},
		{"tractors", "bulldozer", ""},
		{"crops, wheat", "harvest", ""},
	} {
		got := relativesOf(t, c.keywords)
		if !slices.Contains(got, c.wanted) || slices.Contains(got, c.unwanted) {
			t.Errorf("%s: got %q", c.keywords, got[:min(len(got), 20)])
		}
	}
}

func TestKeywordsInAnotherLanguageHaveNoRelatives(t *testing.T) {
	if got := relativesOf(t, "Wirtschaft, Börse, Bank"); got != nil {
		t.Errorf("got %q", got)
	}
}
