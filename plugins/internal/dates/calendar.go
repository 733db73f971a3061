package dates

import (
	"strconv"
	"strings"
	"sync"
	"time"
)

// The calendars, by their names in CLDR.
const (
	gregorian = "gregory"
	persian   = "persian"
	islamic   = "islamic-umalqura"
)

// buddhistEra is how far the years of Thailand, Laos and Cambodia are ahead.
const buddhistEra = 543

// calendar lists the months of about ninety years, so that no rule of leap years or new moons is needed.
type calendar struct {
	// Year is the first, which begins on Start. Each has so many Months.
	Year, Months int
	Start        time.Time
	// Lengths has the days of each month, as one digit in base 36.
	Lengths string
}

var calendars = sync.OnceValue(func() (all map[string]calendar) {
	_, rest, _ := strings.Cut(cldr, "\ncalendars\t")
	line, _, _ := strings.Cut(rest, "\n")
	mustDecode(line, &all)
	return all
})

// dayOf is zero for a day that does not exist or is out of range, and for the 1970 that stands for no date.
func (m month) dayOf(year, day int) time.Time {
	if m.calendar != gregorian {
		return calendars()[m.calendar].dayOf(year, m.number, day)
	}
	t := time.Date(year, time.Month(m.number), day, 0, 0, 0, 0, time.UTC)
	isReal := year >= 1900 && year < 2100 && int(t.Month()) == m.number && t.Day() == day
	if !isReal || t.Unix() == 0 || t.Unix() == -24*60*60 {
		return time.Time{}
	}
	return t
}

func (c calendar) dayOf(year, month, day int) time.Time {
	index := (year-c.Year)*c.Months + month - 1
	if month < 1 || month > c.Months || index < 0 || index >= len(c.Lengths) {
		return time.Time{}
	}
	var before, length int64
	for i := range index + 1 {
		before += length
		length, _ = strconv.ParseInt(c.Lengths[i:i+1], 36, 0)
	}
	if day < 1 || day > int(length) {
		return time.Time{}
	}
	return c.Start.AddDate(0, 0, int(before)+day-1)
}

// calendarOf gives the calendar of a date that names no month, by its year and its language.
func calendarOf(year int, language string) string {
	switch {
	case year >= 1900:
	case language == "fa" || language == "ps" || language == "ckb":
		return persian
	case language == "ar":
		return islamic
	}
	return gregorian
}

// eraStart gives the year before the first of the Japanese or Taiwanese era whose name a text ends in, or 0.
func eraStart(text string) int {
	for name, start := range map[string]int{"令和": 2018, "平成": 1988, "民國": 1911, "民国": 1911} {
		if strings.HasSuffix(strings.TrimSpace(text), name) {
			return start
		}
	}
	return 0
}
