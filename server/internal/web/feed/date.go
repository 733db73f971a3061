package feed

import (
	"time"

	"github.com/furrow/furrow/plugins/sdk/dates"
)

// parseDate reads the first of some fields that holds a date. It gives zero if none does.
func parseDate(fields ...string) time.Time {
	for _, field := range fields {
		if field == "" {
			continue
		}
		// Year 1 and 1970 are what publishing systems print for "no date".
		date := dates.Parse(field)
		if date.Year() > 1970 {
			return date
		}
	}
	return time.Time{}
}
