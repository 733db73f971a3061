// Package units reads and writes durations, sizes, counts and time zones as people do.
// It is here so that the command line, the coordinator and the plugins all treat them alike.
package units

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// largest bounds a number, so that multiplying it by its unit cannot overflow.
const largest = 1 << 62

var (
	daysOrWeeks = regexp.MustCompile(`^([+-]?[\d.]+) *([dw])$`)
	size        = regexp.MustCompile(`^([\d.]+(?:e\d+)?) *(?:([kmgt])i?)?b?$`)
)

// ParseTime reads a date, a time, or an age that counts back from now. Without a zone, a time is in UTC.
func ParseTime(text string, now time.Time) (time.Time, error) {
	layouts := []string{time.RFC3339, time.DateOnly, time.DateTime, "2006-01-02T15:04:05", "2006-01-02 15:04"}
	for _, layout := range layouts {
		if t, err := time.Parse(layout, text); err == nil {
			return t, nil
		}
	}
	age, err := ParseDuration(text)
	if err != nil || age < 0 {
		return time.Time{}, errors.New("expected a date such as 2026-03-01, a time such as 2026-03-01T09:00:00Z, " +
			"or an age such as 7d")
	}
	return now.Add(-age), nil
}

// ParseDuration is time.ParseDuration with days and weeks too, as in 90d or 1.5w.
func ParseDuration(text string) (time.Duration, error) {
	text = strings.TrimSpace(text)
	if d, err := time.ParseDuration(text); err == nil {
		return d, nil
	}
	if match := daysOrWeeks.FindStringSubmatch(text); match != nil {
		unit := 24 * time.Hour
		if match[2] == "w" {
			unit *= 7
		}
		n, err := strconv.ParseFloat(match[1], 64)
		if err == nil && math.Abs(n)*float64(unit) < largest {
			return time.Duration(math.Round(n * float64(unit))), nil
		}
	}
	return 0, errors.New("expected a length of time with its unit, such as 500ms, 2s, 90m or 7d")
}

// ParseSize reads a number of bytes. Its unit may be K, M, G or T in either case, which are powers of 1024
// whether B, iB or nothing follows.
func ParseSize(text string) (int64, error) {
	if match := size.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text))); match != nil {
		n, err := strconv.ParseFloat(match[1], 64)
		n = math.Ldexp(n, 10*strings.Index("bkmgt", match[2])) // no unit is found at 0
		if err == nil && n < largest {
			return int64(n), nil
		}
	}
	return 0, errors.New("expected a size such as 500KiB or 16MiB")
}
