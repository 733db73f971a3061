package settings

import (
	"slices"
	"strings"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// checkPlainKeywords refuses a keyword that would be taken for the opposite of what it says, or for less.
// Only requests are checked, so a stored crawl goes on with the keywords that it has.
func checkPlainKeywords(keywords []string) error {
	i := slices.IndexFunc(keywords, looksLikeQuery)
	if i < 0 {
		return nil
	}
	return InvalidFor(furrowv1.Cause_CAUSE_KEYWORDS_ARE_QUERY, "keywords",
		"%.60q looks like a query, and keywords are plain words", strings.TrimSpace(keywords[i]))
}

func looksLikeQuery(keyword string) bool {
	fields := strings.Fields(keyword)
	return slices.ContainsFunc(fields, func(field string) bool {
		isOperator := len(fields) > 1 && slices.Contains([]string{"AND", "OR", "NOT"}, field)
		isExclusion := len(field) > 1 && field[0] == '-' && (field[1] < '0' || field[1] > '9')
		return isOperator && strings.ToUpper(keyword) != keyword || isExclusion ||
			strings.Contains(field, "*") || strings.HasPrefix(field, "headline:")
	})
}
