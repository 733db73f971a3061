package settings

import (
	"slices"
	"strings"
)

// checkPlainKeywords refuses a keyword that would be taken for the opposite of what it says, or for less.
// Only requests are checked, so a stored crawl goes on with the keywords that it has.
func checkPlainKeywords(keywords []string) error {
	i := slices.IndexFunc(keywords, looksLikeQuery)
	if i < 0 {
		return nil
	}
	const advice = "keywords are plain words: give AND, OR, NOT, -word and prefix* to --match"
	return Invalid("keywords", "%.60q looks like a query, and %s", strings.TrimSpace(keywords[i]), advice)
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
