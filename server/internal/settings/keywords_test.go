package settings

import (
	"strings"
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/problem"
)

func TestKeywordsThatLookLikeAQueryPointToMatch(t *testing.T) {
	for keyword, refused := range map[string]bool{
		"wheat AND rye": true, "-poultry": true, "farm*": true, "headline:oats": true,
		"Boeing -737": true, "tag:sponsored": true, "wheat NEAR/5 ban": true,
		"bed and breakfast": false, "FOOT AND MOUTH": false, "-18 degrees": false, "co-op": false,
	} {
		_, err := Validate(&furrowv1.CrawlSettings{Keywords: []string{"oats", keyword}})
		if got := err != nil && problem.Of(err).GetCause() == furrowv1.Cause_CAUSE_KEYWORDS_ARE_QUERY; got != refused {
			t.Errorf("%q: got %v", keyword, err)
		}
	}
}

func TestAKeywordThatCanNeverMatchIsRefusedAmongOthers(t *testing.T) {
	for keyword, refused := range map[string]bool{
		"🌾": true, "&": true, "the": true, strings.Repeat("wheat ", 13): true,
		"737": false, "The Who": false, "IT": false, "Or": false, "M&S": false,
	} {
		_, err := Validate(&furrowv1.CrawlSettings{Keywords: []string{"oats", keyword}})
		if (err != nil) != refused || refused && !strings.Contains(err.Error(), "can never match") {
			t.Errorf("%q: got %v", keyword, err)
		}
	}
}
