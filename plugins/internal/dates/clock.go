package dates

import (
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // "ET" needs the rules of daylight saving, wherever the plugin runs
)

const clockPattern = `(\d\d?)(?:[:.h] ?(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?([ap]\.?m\b\.?)?| ?([ap]\.?m\b\.?))` +
	`(?: ?(?:uhr|h\b))?(?: ?\(?(?:(?:gmt|utc)? ?([+-])(\d\d?):?(\d\d)?\b|([a-z]{1,4})\b))?`

var (
	clockAfter  = regexp.MustCompile(`^\D{0,12}?` + clockPattern)
	clockBefore = regexp.MustCompile(`(?:^|[^\d.:])` + clockPattern + `\D{0,16}$`)
)

// withClock adds the time of day that stands next to a date, if there is one.
func withClock(day time.Time, before, after, locale string) Date {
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
	zone := namedZone(m[9], locale)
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

var zoneMinutes = map[string]int{
	"bst": 60, "wet": 0, "west": 60, "cet": 60, "cest": 120, "mez": 60, "mesz": 120, "eet": 120, "eest": 180, "msk": 180,
	"nst": -210, "ndt": -150, "ast": -240, "adt": -180, "est": -300, "edt": -240, "cst": -360, "cdt": -300,
	"mst": -420, "mdt": -360, "pst": -480, "pdt": -420, "akst": -540, "akdt": -480, "hst": -600, "brt": -180,
	"aest": 600, "aedt": 660, "acst": 570, "acdt": 630, "awst": 480, "nzst": 720, "nzdt": 780,
	"ist": 330, "pkt": 300, "sgt": 480, "hkt": 480, "jst": 540, "kst": 540, "sast": 120, "eat": 180, "wat": 60,
}

var seasonalZones = map[string]string{
	"et": "America/New_York", "ct": "America/Chicago", "mt": "America/Denver", "pt": "America/Los_Angeles", "aet": "Australia/Sydney",
}

// namedZone reads an abbreviation. Where one has several meanings, the locale chooses.
func namedZone(name, locale string) *time.Location {
	minutes := zoneMinutes[name]
	switch {
	case name == "ist" && strings.HasSuffix(locale, "-ie"):
		minutes = 60
	case name == "cst" && strings.HasPrefix(locale, "zh"):
		minutes = 480
	case seasonalZones[name] != "" && (locale == "" || strings.HasPrefix(locale, "en")): // "et" is also French
		if zone, err := time.LoadLocation(seasonalZones[name]); err == nil {
			return zone
		}
	}
	return time.FixedZone("", minutes*60)
}
