// Package dates reads dates as pages write them, for machines and for readers, in the languages and calendars of
// cldr.tsv. It never fills in a missing year, month or day, and never reads the clock.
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
	// ZoneUnknown is true of a time that was written without a zone.
	ZoneUnknown bool
}

// IsZero reports whether there is no date.
func (d Date) IsZero() bool { return d.Time.IsZero() }

const digits = "0123456789"

var (
	compact = regexp.MustCompile(`^((?:19|20)\d\d)(\d\d)(\d\d)(?:t?(\d\d):?(\d\d):?(\d\d)?)?(z|[+-]\d\d:?\d\d)?$`)
	// ctime is the form of Unix's date command, with the year after the time.
	ctime  = regexp.MustCompile(`(\d\d:\d\d:\d\d(?: \S+)?) ((?:19|20)\d\d)$`)
	inPath = regexp.MustCompile(`[/_-]((?:19|20)\d\d)(?:[/-](\d\d?|[a-z]{3})[/-](\d\d?)|(\d\d)(\d\d))(?:[/_.-]|$)`)
)

// Parse finds the first whole date in a text. The locale, such as "en-US", settles which month a name means, and
// whether 03/04/2026 is in March or April; if it cannot, there is no date.
func Parse(text, locale string) Date {
	return parse(text, locale, false)
}

// ParseShort is Parse for a text that is known to hold a date, whose year may then have two digits: "31.10.23".
func ParseShort(text, locale string) Date {
	if date := Parse(text, locale); !date.IsZero() {
		return date
	}
	return parse(text, locale, true)
}

func parse(text, locale string, allowsShortYear bool) Date {
	if date, isStandard := parseRFC3339(text); isStandard {
		return date
	}
	text = text[:min(len(text), maxText)]
	if run := longestNumber(text); run == 0 || run < 4 && !allowsShortYear && !strings.Contains(text, "年") {
		return Date{}
	}
	text = fold(text)
	if date, isUnix := parseUnix(text); isUnix {
		return date
	}
	if m := compact.FindStringSubmatch(text); m != nil {
		text = m[1] + "-" + m[2] + "-" + m[3]
		if m[4] != "" {
			text += "t" + m[4] + ":" + m[5] + ":" + (m[6] + "00")[:2] + m[7]
		}
	}
	if strings.Count(text, ":") >= 2 && strings.Trim(text[max(len(text)-4, 0):], digits) == "" {
		text = ctime.ReplaceAllString(text, "$2 $1")
	}
	language, region := splitLocale(locale)
	day, before, after := dayReader{language, region, allowsShortYear}.find(text)
	if day.IsZero() {
		return Date{}
	}
	return withClock(day, before, after, locale)
}

// HasYear is a quick test of whether a text may hold a date: it has four digits in a row, of any script.
func HasYear(text string) bool {
	return longestNumber(text) >= 4
}

// longestNumber counts the most digits in a row, of any script. Most texts have too few for a year.
func longestNumber(text string) (longest int) {
	run := 0
	for _, r := range text {
		run++
		if !unicode.IsDigit(r) {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}

// splitLocale passes over a script, as in "zh-Hant-TW".
func splitLocale(locale string) (language, region string) {
	language, rest, _ := strings.Cut(strings.ToLower(locale), "-")
	return language, rest[strings.LastIndexByte(rest, '-')+1:]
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

func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// InURL finds a whole date in a URL's path.
func InURL(url string) Date {
	path, _, _ := strings.Cut(strings.ToLower(url), "?")
	for _, m := range inPath.FindAllStringSubmatch(path, 3) {
		in := month{gregorian, number(m[2] + m[4])}
		if in.number == 0 {
			in, _ = dayReader{}.monthIn(m[2], true, true)
		}
		if day := in.dayOf(number(m[1]), number(m[3]+m[5])); !day.IsZero() {
			return Date{Time: day}
		}
	}
	return Date{}
}

// IsMonth reports whether a word is the name of a Gregorian month or its abbreviation, in any language.
func IsMonth(word string) bool {
	m := vocabularies()[""].months[withoutDots(fold(word))]
	return m.calendar == gregorian && m.number > 0
}
