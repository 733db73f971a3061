package feed

import (
	"strings"
	"time"
)

// zoneOffsets holds the abbreviations that feeds use. time.Parse would read them all as UTC.
var zoneOffsets = map[string]string{
	"UT": "+0000", "UTC": "+0000", "GMT": "+0000", "Z": "+0000", "BST": "+0100", "CET": "+0100", "CEST": "+0200",
	"EST": "-0500", "EDT": "-0400", "CST": "-0600", "CDT": "-0500", "MST": "-0700", "MDT": "-0600", "PST": "-0800", "PDT": "-0700",
	"AEST": "+1000", "AEDT": "+1100", "ACST": "+0930", "ACDT": "+1030", "AWST": "+0800", "NZST": "+1200", "NZDT": "+1300",
}

var dateLayouts = []string{
	time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05",
	"2006-01-02 15:04:05 -0700", time.DateTime, time.DateOnly,
	"2 Jan 2006 15:04:05 -0700", "2 Jan 2006 15:04:05 -07:00", "2 Jan 2006 15:04 -0700", "2 Jan 06 15:04:05 -0700",
	"2 January 2006 15:04:05 -0700", "2 Jan 2006 15:04:05", "2 Jan 2006",
}

// parseDate reads the dates of RFC 822 and RFC 3339 and their usual misspellings. It gives zero for any other.
func parseDate(s string) time.Time {
	if weekday, rest, found := strings.Cut(s, ","); found && len(weekday) <= len("Wednesday") {
		s = rest
	}
	fields := strings.Fields(s)
	if last := len(fields) - 1; last > 0 && zoneOffsets[fields[last]] != "" {
		fields[last] = zoneOffsets[fields[last]]
	}
	s = strings.Join(fields, " ")
	for _, layout := range dateLayouts {
		// Year 1 and 1970 are what publishing systems print for "no date".
		if t, err := time.Parse(layout, s); err == nil && t.Year() > 1970 && t.Year() < 2200 {
			return t.UTC()
		}
	}
	return time.Time{}
}
