package settings

import (
	"strings"
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func TestKeywordsThatLookLikeAQueryPointToMatch(t *testing.T) {
	for keyword, refused := range map[string]bool{
		"wheat AND rye": true, "-poultry": true, "farm*": true, "headline:oats": true,
		"bed and breakfast": false, "FOOT AND MOUTH": false, "-18 degrees": false, "co-op": false,
	} {
		_, err := Validate(&furrowv1.CrawlSettings{Keywords: []string{"oats", keyword}})
		if got := err != nil && strings.Contains(err.Error(), "--match"); got != refused {
			t.Errorf("%q: got %v", keyword, err)
		}
	}
}
