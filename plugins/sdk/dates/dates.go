// Package dates reads a date as the stock extractor does.
package dates

import (
	"regexp"
	"time"

	"github.com/furrow/furrow/plugins/internal/dates"
)

// rfc822Day matches "2 Jul 26", which in running text would as well be a day and an hour.
var rfc822Day = regexp.MustCompile(`^(\D*\d\d?)\s+(\pL+)\.?\s+(\d\d(?:[\s,]|$))`)

// Parse reads a field that holds a date: RFC 822, RFC 3339, their usual misspellings, or the words of about
// 80 languages. The result is in UTC, which is also assumed where no zone is named. It is zero if the year,
// the month or the day is missing or ambiguous.
func Parse(text string) time.Time {
	date := dates.Parse(text, "")
	if date.IsZero() {
		date = dates.ParseShort(rfc822Day.ReplaceAllString(text, "$1-$2-$3"), "")
	}
	return date.Time
}
