package dates

import (
	"regexp"
	"strings"
	"time"

	"github.com/furrow/furrow/plugins/sdk/units"
)

const clockPattern = `(\d\d?)(?:[:.h時时시点點] ?(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?([ap]\.?m\b\.?)?| ?([ap]\.?m\b\.?))` +
	`(?: ?(?:uhr|h\b))?(?: ?\(?(?:(?:gmt|utc)? ?([+-])(\d\d?):?(\d\d)?\b|([a-z]{1,4})\b))?`

var (
	clockAfter  = regexp.MustCompile(`^\D{0,14}?` + clockPattern)
	clockBefore = regexp.MustCompile(`(?:^|[^\d.:])` + clockPattern + `\D{0,26}$`)
)

// withClock adds the time of day that stands next to a date, if there is one.
func withClock(day time.Time, before, after, locale string) Date {
	if !strings.ContainsAny(before, digits) && !strings.ContainsAny(after, digits) {
		return Date{Time: day}
	}
	text, at := after, clockAfter.FindStringSubmatchIndex(after)
	if at == nil || strings.HasPrefix(after[at[1]:], ".20") { // that is the start of another date
		text, at = before, clockBefore.FindStringSubmatchIndex(before)
	}
	if at == nil {
		return Date{Time: day}
	}
	m := make([]string, len(at)/2)
	for i := range m {
		m[i] = text[max(at[2*i], 0):max(at[2*i+1], 0)]
	}
	hour, minute, second := number(m[1]), number(m[2]), number(m[3])
	middle, hasPeriod := periodAround(text[:at[2]], text[max(at[3], at[5], at[7]):], locale)
	if hasPeriod && hour <= 12 {
		hour = nearestHour(hour, middle)
	}
	zone, hasZone := units.Zone(m[9], locale)
	if m[6] != "" && number(m[7]) <= 14 {
		zone, hasZone = time.FixedZone("", number(m[6]+"1")*(number(m[7])*60+number(m[8]))*60), true
	}
	moment := time.Date(day.Year(), day.Month(), day.Day(), hour, minute, second, 0, zone).UTC()
	// Publishing systems pad a bare day with midnight.
	if hour > 23 || minute > 59 || second > 60 || hour+minute+second == 0 && !hasPeriod {
		return Date{Time: day}
	}
	return Date{Time: moment, HasTime: true, ZoneUnknown: !hasZone}
}

// periodAround finds "p.m." or another part of the day beside a time. It gives that part's middle, in tenths of hours.
func periodAround(before, after, locale string) (middle int, found bool) {
	language, _ := splitLocale(locale)
	before, after = strings.TrimSpace(withoutDots(before)), strings.TrimSpace(withoutDots(after))
	for _, v := range spokenIn(language) {
		for i := range v.periods {
			if v.periods[i].surrounds(before, after) {
				return v.periods[i].value, true
			}
		}
	}
	return 0, false
}

// nearestHour gives the one of an hour's two readings that is nearer to the middle of a part of the day.
func nearestHour(hour, middle int) int {
	hour %= 12
	if ahead := (10*hour - middle + 240) % 240; ahead > 60 && ahead < 180 {
		return hour + 12
	}
	return hour
}
