package units

import (
	"strings"
	"time"
	_ "time/tzdata" // "ET" needs the rules of daylight saving, wherever the program runs
)

var zoneMinutes = map[string]int{
	"ut": 0, "utc": 0, "gmt": 0, "z": 0,
	"bst": 60, "wet": 0, "west": 60, "cet": 60, "cest": 120, "mez": 60, "mesz": 120,
	"eet": 120, "eest": 180, "msk": 180,
	"nst": -210, "ndt": -150, "ast": -240, "adt": -180, "est": -300, "edt": -240, "cst": -360, "cdt": -300,
	"mst": -420, "mdt": -360, "pst": -480, "pdt": -420, "akst": -540, "akdt": -480, "hst": -600, "brt": -180,
	"aest": 600, "aedt": 660, "acst": 570, "acdt": 630, "awst": 480, "nzst": 720, "nzdt": 780,
	"ist": 330, "pkt": 300, "sgt": 480, "hkt": 480, "jst": 540, "kst": 540, "sast": 120, "eat": 180, "wat": 60,
}

var seasonalZones = map[string]string{
	"et":  "America/New_York",
	"ct":  "America/Chicago",
	"mt":  "America/Denver",
	"pt":  "America/Los_Angeles",
	"aet": "Australia/Sydney",
}

// Zone reads an abbreviation such as CDT, which time.Parse would take for UTC. Where one has several meanings, a
// locale such as en-IE chooses; it may be empty. For an unknown abbreviation it gives UTC and false.
func Zone(abbreviation, locale string) (zone *time.Location, known bool) {
	name, locale := strings.ToLower(abbreviation), strings.ToLower(locale)
	minutes, known := zoneMinutes[name]
	switch {
	case name == "ist" && strings.HasSuffix(locale, "-ie"):
		minutes = 60
	case name == "cst" && strings.HasPrefix(locale, "zh"):
		minutes = 480
	case seasonalZones[name] != "" && (locale == "" || strings.HasPrefix(locale, "en")): // "et" is also French
		if zone, err := time.LoadLocation(seasonalZones[name]); err == nil {
			return zone, true
		}
	}
	return time.FixedZone("", minutes*60), known
}
