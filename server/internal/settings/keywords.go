package settings

import (
	"regexp"
	"strings"

	"github.com/furrow/furrow/plugins/sdk/analysis"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/problem"
)

var (
	// querySign matches a star, an exclusion (but not "-18 degrees"), a field or NEAR/5.
	querySign = regexp.MustCompile(`\*|\s-\d[^\s%°]*$|(^|\s)(-[^\d\s]|NEAR/\d|` +
		`(headline|author|tag|section|site|language):\S)`)
	queryOperator = regexp.MustCompile(`(^|\s)(AND|OR|NOT)\s|\s(AND|OR|NOT)$`)
)

// checkKeywords refuses a keyword that can never match, or that looks like a query, since its operators would be read
// as plain words. Only requests are checked, so a stored crawl goes on with the keywords that it has.
func checkKeywords(keywords []string) error {
	analyzer := &analysis.Analyzer{}
	for _, keyword := range keywords {
		keyword = strings.TrimSpace(keyword)
		if querySign.MatchString(keyword) || queryOperator.MatchString(keyword) && strings.ToUpper(keyword) != keyword {
			return &FieldError{Field: "keywords", Err: problem.New(furrowv1.Cause_CAUSE_KEYWORDS_ARE_QUERY,
				"%.60q looks like a query, and keywords are plain words", keyword)}
		}
		if err := analyzer.CheckKeyword(keyword); err != nil {
			return Invalid("keywords", "%v", err)
		}
	}
	return nil
}
