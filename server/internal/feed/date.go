package feed

import (
	"strings"
	"time"

	"github.com/furrow/furrow/plugins/sdk/units"
)

var dateLayouts = []string{
	time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05",
	"2006-01-02 15:04:05 -0700", time.DateTime, time.DateOnly,
	"2 Jan 2006 15:04:05 -0700", "2 Jan 2006 15:04:05 -07:00", "2 Jan 2006 15:04 -0700", "2 Jan 06 15:04:05 -0700",
	"2 January 2006 15:04:05 -0700",
	"2 Jan 2006 15:04:05", "2 Jan 2006 15:04", "2 Jan 06 15:04:05", "2 January 2006 15:04:05", "2 Jan 2006",
}

// parseDate reads the dates of RFC 822 and RFC 3339 and their usual misspellings. It gives zero for any other.
func parseDate(s string) time.Time {
	if weekday, rest, found := strings.Cut(s, ","); found && len(weekday) <= len("Wednesday") {
		s = rest
	}
	fields := strings.Fields(s)
	zone := time.UTC
	if last := len(fields) - 1; last > 0 {
		if named, known := units.Zone(fields[last], ""); known {
			zone, fields = named, fields[:last]
		}
	}
	s = strings.Join(fields, " ")
	for _, layout := range dateLayouts {
		// Year 1 and 1970 are what publishing systems print for "no date".
		if t, err := time.ParseInLocation(layout, s, zone); err == nil && t.Year() > 1970 && t.Year() < 2200 {
			return t.UTC()
		}
	}
	return time.Time{}
}
