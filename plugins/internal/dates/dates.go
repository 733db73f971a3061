// Package dates reads dates as pages write them, for machines and for readers of
// the main European languages. It never fills in a missing year, month or day, and never reads the clock.
package dates

import (
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// maxText bounds the text that is searched.
const maxText = 400

// Date is a day, or a moment if HasTime is set.
type Date struct {
	// Time is in UTC. A time without a zone is taken as UTC, and a day as its midnight.
	Time    time.Time
	HasTime bool
}

// IsZero reports whether there is no date.
func (d Date) IsZero() bool { return d.Time.IsZero() }

const word = `(\pL{3,12})\.?`

var (
	yearFirst = regexp.MustCompile(`(?:^|\D)((?:19|20)\d\d)(?:[-/.]|[年년] ?)(\d\d?)(?:[-/.]|[月월] ?)(\d\d?)(?:\D|$)`)
	compact   = regexp.MustCompile(`^((?:19|20)\d\d)(\d\d)(\d\d)(?:t?(\d\d):?(\d\d):?(\d\d)?)?(z|[+-]\d\d:?\d\d)?$`)
	dayFirst  = regexp.MustCompile(`(?:^|\D)(\d\d?)(?:st|nd|rd|th|er|º|\.)?[ -]?(?:of |de )?` + word +
		`[ ,-]+(?:de |del )?((?:19|20)\d\d)(?:\D|$)`)
	nameFirst = regexp.MustCompile(word + ` ?(\d\d?)(?:st|nd|rd|th)?,? ((?:19|20)\d\d)(?:\D|$)`)
	// ctime is the form of Unix's date command, with the year after the time.
	ctime   = regexp.MustCompile(`(\d\d:\d\d:\d\d(?: \S+)?) ((?:19|20)\d\d)$`)
	numeric = regexp.MustCompile(`(?:^|\D)(\d\d?)([-/.]) ?(\d\d?)[-/.] ?((?:19|20)\d\d)(?:\D|$)`)
	// shortYear has two digits for the month if dots part it, unlike the number of a version.
	shortYear = regexp.MustCompile(`(?:^|[^\d./])(?:\d\d?\.\d\d\.|\d\d?/\d\d?/|\d\d?[. -]{1,2}\pL{3,12}[.-])` +
		`(\d\d)(?:$|[^\d./:])`)
	inPath = regexp.MustCompile(`[/_-]((?:19|20)\d\d)(?:[/-](\d\d?|[a-z]{3})[/-](\d\d?)|(\d\d)(\d\d))(?:[/_.-]|$)`)
)

// Parse finds the first whole date in a text. The locale, such as "en-US",
// settles whether 03/04/2026 is in March or April; if it cannot, there is no date.
func Parse(text, locale string) Date {
	if date, isStandard := parseRFC3339(text); isStandard {
		return date
	}
	text = text[:min(len(text), maxText)]
	if !hasDigits(text, 4) {
		return Date{}
	}
	text = strings.ToLower(strings.Join(strings.Fields(text), " "))
	if date, isUnix := parseUnix(text); isUnix {
		return date
	}
	if !hasYear(text) {
		return Date{}
	}
	if m := compact.FindStringSubmatch(text); m != nil {
		text = m[1] + "-" + m[2] + "-" + m[3]
		if m[4] != "" {
			text += "t" + m[4] + ":" + m[5] + ":" + (m[6] + "00")[:2] + m[7]
		}
	}
	if strings.Count(text, ":") >= 2 && hasYear(text[len(text)-4:]) {
		text = ctime.ReplaceAllString(text, "$2 $1")
	}
	day, start, end := findDay(text, strings.ToLower(locale))
	if day.IsZero() {
		return Date{}
	}
	return withClock(day, text[:start], text[end:], strings.ToLower(locale))
}

// parseRFC3339 is a short cut for the form of nearly all metadata. It leaves midnight and odd years to Parse.
func parseRFC3339(text string) (_ Date, isStandard bool) {
	if !strings.HasPrefix(text, "20") {
		return Date{}, false
	}
	moment, err := time.Parse(time.RFC3339, text)
	hour, minute, second := moment.Clock()
	return Date{Time: moment.UTC().Truncate(time.Second), HasTime: true}, err == nil && hour+minute+second > 0
}

// parseUnix reads the seconds or milliseconds since 1970 of a moment from 2001 to 2033.
func parseUnix(text string) (_ Date, isUnix bool) {
	if len(text) != 10 && len(text) != 13 || text[0] != '1' {
		return Date{}, false
	}
	seconds, err := strconv.ParseInt(text, 10, 64)
	if len(text) == 13 {
		seconds /= 1000
	}
	return Date{Time: time.Unix(seconds, 0).UTC(), HasTime: true}, err == nil
}

// hasYear reports whether a text has four digits from 1900 to 2099, as every form of date has.
func hasYear(text string) bool {
	for i := range len(text) - 3 {
		if century := text[i : i+2]; (century == "19" || century == "20") && hasDigits(text[i+2:i+4], 2) {
			return true
		}
	}
	return false
}

// hasDigits reports whether a text has so many in a row, which spares most texts the patterns.
func hasDigits(text string, count int) bool {
	run := 0
	for i := 0; i < len(text) && run < count; i++ {
		run++
		if text[i] < '0' || text[i] > '9' {
			run = 0
		}
	}
	return run == count
}

// ParseShort is Parse for a text that is known to hold a date, whose year may then have two digits: "31.10.23".
func ParseShort(text, locale string) Date {
	if date := Parse(text, locale); !date.IsZero() || !hasDigits(text, 2) {
		return date
	}
	at := shortYear.FindStringSubmatchIndex(text[:min(len(text), maxText)])
	if at == nil {
		return Date{}
	}
	before, century := text[:at[2]], "20"
	if number(text[at[2]:at[3]]) >= 69 { // as in POSIX
		century = "19"
	}
	if strings.HasSuffix(before, ".") {
		before += " "
	}
	return Parse(before+century+text[at[2]:], locale)
}

// findDay returns the earliest date of any form, and where it stands.
func findDay(text, locale string) (day time.Time, start, end int) {
	hasMarks, hasLetters := strings.ContainsAny(text, "-/.年년"), strings.ContainsFunc(text, unicode.IsLetter)
	forms := []struct {
		pattern  *regexp.Regexp
		mayMatch bool
		read     func(m []string) time.Time
	}{
		{yearFirst, hasMarks, func(m []string) time.Time { return civil(m[1], number(m[2]), m[3]) }},
		{dayFirst, hasLetters, func(m []string) time.Time { return civil(m[3], month(m[2]), m[1]) }},
		{nameFirst, hasLetters, func(m []string) time.Time { return civil(m[3], month(m[1]), m[2]) }},
		{numeric, hasMarks, func(m []string) time.Time { return ambiguous(m[1], m[2], m[3], m[4], locale) }},
	}
	for _, form := range forms {
		if !form.mayMatch {
			continue
		}
		for _, at := range form.pattern.FindAllStringSubmatchIndex(text, 3) {
			groups := make([]string, len(at)/2)
			for i := range groups {
				groups[i] = text[at[2*i]:at[2*i+1]]
			}
			if found := form.read(groups); !found.IsZero() && (day.IsZero() || at[2] < start) {
				day, start, end = found, at[2], at[len(at)-1]
			}
		}
		if !day.IsZero() && start == 0 {
			break
		}
	}
	return day, start, end
}

func ambiguous(first, separator, second, year, locale string) time.Time {
	a, b := number(first), number(second)
	language, region, _ := strings.Cut(locale, "-")
	switch {
	case a > 12 || a == b:
		return civil(year, b, first)
	case b > 12 || language == "en" && region == "us":
		return civil(year, a, second)
	case separator == "." || language != "" && language != "en" || region != "" && region != "ca":
		return civil(year, b, first)
	}
	return time.Time{}
}

// civil is zero for a day that does not exist, and for the 1970 that stands for no date.
func civil(year string, month int, day string) time.Time {
	t := time.Date(number(year), time.Month(month), number(day), 0, 0, 0, 0, time.UTC)
	if int(t.Month()) != month || t.Day() != number(day) || t.Unix() == 0 || t.Unix() == -24*60*60 {
		return time.Time{}
	}
	return t
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// InURL finds a whole date in a URL's path.
func InURL(url string) Date {
	path, _, _ := strings.Cut(strings.ToLower(url), "?")
	for _, m := range inPath.FindAllStringSubmatch(path, 3) {
		if day := civil(m[1], max(number(m[2]+m[4]), month(m[2])), m[3]+m[5]); !day.IsZero() {
			return Date{Time: day}
		}
	}
	return Date{}
}
