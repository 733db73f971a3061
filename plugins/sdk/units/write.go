package units

import (
	"fmt"
	"regexp"
	"time"
)

// Number puts commas between the thousands.
func Number(n int64) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", Number(n/1000), n%1000)
}

// Noun gives the form that goes with n of a noun whose plural ends in "s".
func Noun(n int64, singular string) string {
	if n == 1 {
		return singular
	}
	return singular + "s"
}

var zeroUnits = regexp.MustCompile(`([hm])(?:0m)?0s$`)

// Duration is as a user would type it: 1h for 1h0m0s, and 2d for 48h.
func Duration(d time.Duration) string {
	if d > 0 && d%(24*time.Hour) == 0 {
		return fmt.Sprintf("%dd", d/(24*time.Hour))
	}
	return zeroUnits.ReplaceAllString(d.String(), "$1")
}
