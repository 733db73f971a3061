package dates

import (
	"regexp"
	"strings"
	"time"

	"github.com/furrow/furrow/plugins/sdk/units"
)

const clockPattern = `(\d\d?)(?:[:.h] ?(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?([ap]\.?m\b\.?)?| ?([ap]\.?m\b\.?))` +
	`(?: ?(?:uhr|h\b))?(?: ?\(?(?:(?:gmt|utc)? ?([+-])(\d\d?):?(\d\d)?\b|([a-z]{1,4})\b))?`

var (
	clockAfter  = regexp.MustCompile(`^\D{0,12}?` + clockPattern)
	clockBefore = regexp.MustCompile(`(?:^|[^\d.:])` + clockPattern + `\D{0,16}$`)
)

// withClock adds the time of day that stands next to a date, if there is one.
func withClock(day time.Time, before, after, locale string) Date {
	if !hasDigits(before, 1) && !hasDigits(after, 1) {
		return Date{Time: day}
	}
	m := clockAfter.FindStringSubmatch(after)
	if m == nil || strings.HasPrefix(after[len(m[0]):], ".20") { // that is the start of another date
		m = clockBefore.FindStringSubmatch(before)
	}
	if m == nil {
		return Date{Time: day}
	}
	hour, minute, second := number(m[1]), number(m[2]), number(m[3])
	if half := m[4] + m[5]; half != "" && hour <= 12 {
		if hour %= 12; half[0] == 'p' {
			hour += 12
		}
	}
	zone, _ := units.Zone(m[9], locale)
	if m[6] != "" && number(m[7]) <= 14 {
		zone = time.FixedZone("", number(m[6]+"1")*(number(m[7])*60+number(m[8]))*60)
	}
	moment := time.Date(day.Year(), day.Month(), day.Day(), hour, minute, second, 0, zone).UTC()
	// Publishing systems pad a bare day with midnight.
	if hour > 23 || minute > 59 || second > 60 || hour+minute+second == 0 && m[4]+m[5] == "" {
		return Date{Time: day}
	}
	return Date{Time: moment, HasTime: true}
}
