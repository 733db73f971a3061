package dates

import (
	"slices"
	"strings"
	"time"
)

// maxGapWords is the most words between two numbers of one date, as in "10th of March" or "10 كانون الثاني".
const maxGapWords = 5

// field is a run of digits, with the text between it and the run before.
type field struct {
	gap, digits string
	start       int
}

func (f field) end() int    { return f.start + len(f.digits) }
func (f field) value() int  { return number(f.digits) }
func (f field) isDay() bool { return len(f.digits) == 1 || len(f.digits) == 2 }

// fieldsOf pads its list with fields without digits, so that any number has three fields after it.
func fieldsOf(text string) (fields []field) {
	for at := 0; ; {
		size := strings.IndexAny(text[at:], digits)
		if size < 0 {
			return append(fields, field{gap: text[at:]}, field{}, field{})
		}
		f := field{gap: text[at : at+size], start: at + size}
		f.digits = text[f.start : len(text)-len(strings.TrimLeft(text[f.start:], digits))]
		fields, at = append(fields, f), f.end()
	}
}

// dayReader finds a day in a folded text.
type dayReader struct {
	language, region string
	// allowsShortYear is set for a text that is known to hold a date.
	allowsShortYear bool
}

// find gives the first day in a text, and the text on either side. Of one day in two calendars it takes the Gregorian,
// since lunar months begin on different days in different countries.
func (r dayReader) find(text string) (day time.Time, before, after string) {
	fields := fieldsOf(text)
	for i := range len(fields) - 3 {
		m, year, date, last := r.read(fields[i], fields[i+1], fields[i+2], fields[i+3])
		if year == 0 || m.calendar != gregorian && !day.IsZero() {
			continue
		}
		if found := m.dayOf(year, date); !found.IsZero() {
			day, before, after = found, text[:fields[i].start], text[last.end():]
			if m.calendar == gregorian {
				break
			}
		}
	}
	return day, before, after
}

// read takes the date that starts at the first field, in any order that a language has. The year is 0 if none does.
func (r dayReader) read(a, b, c, next field) (m month, year, day int, last field) {
	if year = r.leadingYear(a, b); year > 0 && b.isDay() {
		if c.isDay() && (isMark(b.gap) && isMark(c.gap) || r.isFiller(b.gap) && r.marksMonth(c.gap)) {
			return r.numbered(b, year), year, c.value(), c // 2026-03-10
		}
		if m, found := r.monthIn(b.gap, true, true); found && !strings.HasPrefix(c.gap, ":") {
			return m, year, b.value(), b // 2026. március 10.
		}
		m, found := r.monthIn(c.gap, true, false)
		if found && r.isFiller(b.gap) && strings.ContainsFunc(b.gap, isLetter) {
			return m, year, b.value(), b // 2026. gada 10. marts
		}
	}
	if !a.isDay() {
		return month{}, 0, 0, a
	}
	if year = r.trailingYear(a, b, c); year > 0 {
		m, found := r.monthIn(b.gap, true, true)
		if found && a.gap != ":" {
			return m, year, a.value(), b // 10 March 2026
		}
		if m, found := r.monthIn(a.gap, false, true); found && len(b.digits) == 4 && r.isFiller(b.gap) {
			return m, year, a.value(), b // March 10, 2026
		}
	}
	if year = r.trailingYear(a, c, next); year > 0 && b.isDay() {
		if monthField, dayField, found := r.order(a, b, c); found {
			return r.numbered(monthField, year), year, dayField.value(), c // 10.03.2026
		}
	}
	return month{}, 0, 0, a
}

// order tells the month from the day, in a date of three numbers that ends with the year.
func (r dayReader) order(a, b, year field) (month, day field, found bool) {
	isShort, hasDots := len(year.digits) == 2, b.gap[0] == '.'
	switch {
	case isShort && (b.gap != year.gap || b.gap != "/" && (b.gap != "." || len(b.digits) == 1)): // 1.2.26 is a version
		return a, b, false
	case !isMark(b.gap) || !isMark(year.gap):
		if r.marksMonth(b.gap) && b.gap[0] != ' ' { // 3月 10, 2026
			return a, b, r.isFiller(year.gap)
		}
		return b, a, r.marksMonth(b.gap) && r.isFiller(year.gap) || b.gap == " " && r.marksMonth(year.gap)
	case a.value() > 12 || a.value() == b.value():
		return b, a, true
	case b.value() > 12 || r.language == "en" && r.region == "us":
		return a, b, true
	}
	return b, a, hasDots || r.language != "" && r.language != "en" || r.region != "" && r.region != "ca"
}

func (r dayReader) numbered(f field, year int) month {
	return month{calendarOf(year, r.language), f.value()}
}

// year reads four digits, or gives 0.
func (r dayReader) year(f field) int {
	switch year := f.value(); {
	case len(f.digits) != 4 || year < 1300 || year >= 1500 && year < 1900:
		return 0
	case year >= 2500 && (r.language == "th" || r.language == "lo" || r.language == "km" || r.language == ""):
		return year - buddhistEra
	default:
		return year
	}
}

// leadingYear also reads the year of an era, as in "令和8年".
func (r dayReader) leadingYear(f, next field) int {
	if len(f.digits) < 4 && strings.Contains(next.gap, "年") && eraStart(f.gap) > 0 {
		return eraStart(f.gap) + f.value()
	}
	return r.year(f)
}

// trailingYear also reads two digits if that is allowed, unless the date is part of a longer row of numbers.
func (r dayReader) trailingYear(first, f, next field) int {
	if len(f.digits) != 2 || !r.allowsShortYear {
		return r.year(f)
	}
	isInRow := strings.HasSuffix(first.gap, ".") || strings.HasSuffix(first.gap, "/") ||
		strings.IndexAny(next.gap, "./:") == 0
	switch {
	case isInRow:
		return 0
	case r.language == "th" && f.value() >= 50:
		return 2500 + f.value() - buddhistEra
	case strings.HasSuffix(f.gap, " "): // "10 March 11" may end in an hour
		return 0
	case f.value() >= 69: // as in POSIX
		return 1900 + f.value()
	}
	return 2000 + f.value()
}

// isMark is true of what parts the numbers of "10.03.2026" or "2026. 3. 10.".
func isMark(gap string) bool {
	gap = strings.TrimSuffix(gap, " ")
	return gap == "-" || gap == "/" || gap == "."
}

// isFiller is true of a gap with nothing but the lesser words and marks of a date: "th, ".
func (r dayReader) isFiller(gap string) bool {
	return strings.ContainsFunc(gap, func(c rune) bool { return c == ' ' || c == ',' || isLetter(c) }) &&
		!partsDates(gap) && areFillers(wordsIn(gap))
}

func (r dayReader) marksMonth(gap string) bool {
	m, found := r.wordForMonth(gap, true, true)
	return found && m.number == 0
}

// monthIn finds a month's name in a gap. If the gap's start or end is inside the date, only fillers may stand there.
func (r dayReader) monthIn(gap string, startsInside, endsInside bool) (month, bool) {
	m, found := r.wordForMonth(gap, startsInside, endsInside)
	return m, found && m.number > 0
}

func (r dayReader) wordForMonth(gap string, startsInside, endsInside bool) (month, bool) {
	words := wordsIn(gap)
	switch {
	case len(words) == 0, startsInside && endsInside && (len(words) > maxGapWords || partsDates(gap)):
		return month{}, false
	case startsInside:
		words = words[:min(len(words), maxGapWords)]
	case strings.Trim(gap[len(strings.TrimRightFunc(gap, func(c rune) bool { return !isLetter(c) })):], ". ") != "":
		return month{}, false
	default:
		words = words[max(len(words)-maxGapWords, 0):]
	}
	for _, v := range vocabulariesFor(r.language) {
		for size := min(len(words), 3); size > 0; size-- {
			for at := range len(words) - size + 1 {
				m, found := v.months[strings.Join(words[at:at+size], "")]
				isLast := at+size == len(words) || startsInside && (!endsInside || areFillers(words[at+size:]))
				if found && isLast && (!startsInside || areFillers(words[:at])) {
					return m, true
				}
			}
		}
	}
	return month{}, false
}

// partsDates is true of a gap whose marks show that its numbers do not belong together: "No. 3 / March 2026".
func partsDates(gap string) bool {
	isStray := func(c rune) bool { return !isLetter(c) && !strings.ContainsRune(" .,-/'()°", c) }
	return strings.ContainsFunc(gap, isStray) || strings.HasPrefix(gap, " - ") || strings.HasPrefix(gap, " / ") ||
		strings.HasPrefix(gap, ",") && strings.ContainsFunc(gap, isLetter) && !areFillers(wordsIn(gap))
}

func areFillers(words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !vocabularies()[""].fillers[word] })
}

func wordsIn(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !isLetter(r) })
}
