package dates

import (
	"regexp"
	"strings"
	"time"
	"unicode/utf8"
)

const oneDay = 24 * time.Hour

var (
	// clockFollows matches a time of day within a word or two, in a text without dots.
	clockFollows = regexp.MustCompile(`^\D{0,10}(?:\d\d?:?\d\d\b|\d\d? ?(?:h|[ap]m\b))`)
	endOfPhrase  = regexp.MustCompile(`^ ?(?:[|·•,]|by\b|$)`)
)

// Age reads how long ago a text says that something was: "3 days ago", "vor einer Stunde" or "yesterday".
// Months and years are not read, since they name no day. The locale tells the French "hier" from the German one.
func Age(text, locale string) (age time.Duration, found bool) {
	language, _ := splitLocale(locale)
	text = fold(text[:min(len(text), maxText)])
	if seconds, isCounted := countedAge(text); isCounted {
		return time.Duration(seconds) * time.Second, true
	}
	text = withoutDots(text)
	for _, v := range spokenIn(language) {
		for _, p := range v.ages {
			before, _, isThere := p.findIn(text)
			if isThere && !strings.ContainsAny(before[max(len(before)-2, 0):], digits) {
				return time.Duration(p.value) * time.Second, true
			}
		}
		// "Today" also ends names and slogans, so without a time of day it has to stand alone.
		for _, p := range v.days {
			before, after, isThere := p.findIn(text)
			if isThere && (clockFollows.MatchString(after) ||
				endOfPhrase.MatchString(after) && (p.value > 0 || before == "")) {
				return time.Duration(p.value) * time.Second, true
			}
		}
	}
	return 0, false
}

// Before gives the day that lies an age before a moment. It is never a time of day, since ages are rounded.
func Before(moment time.Time, age time.Duration) Date {
	return Date{Time: moment.UTC().Add(-age).Truncate(oneDay)}
}

// findIn gives the text on either side of a phrase that takes no number.
func (p *phrase) findIn(text string) (before, after string, found bool) {
	before, after, found = strings.Cut(text, p.before)
	return before, after, found && !joins(before, p.before) && !joins(p.before, after)
}

// countedAge tries each number and each word for one as the count of an age, and gives the age in seconds.
func countedAge(text string) (seconds int, found bool) {
	for start, end := 0, 0; start < len(text); start = end {
		end = start + tokenSize(text[start:])
		count := countOf(text[start:end])
		if count == 0 {
			continue
		}
		before, after := strings.TrimSpace(text[:start]), withoutDots(strings.TrimLeft(text[end:], " '"))
		if after == "" {
			break
		}
		phrases := vocabularies()[""].counted[after[0]]
		for i := range phrases {
			if phrases[i].surrounds(before, after) {
				return count * phrases[i].value, true
			}
		}
	}
	return 0, false
}

// tokenSize measures the word, the number with any decimals or minutes, or the one mark that a text starts with.
func tokenSize(text string) int {
	first, size := utf8.DecodeRuneInString(text)
	switch {
	case isLetter(first):
		return len(text) - len(strings.TrimLeftFunc(text, isLetter))
	case first >= '0' && first <= '9':
		return len(strings.TrimRight(text[:len(text)-len(strings.TrimLeft(text, digits+":.,"))], ":.,"))
	}
	return size
}

// countOf gives 0 for anything but a count of up to three digits, or a small one in words, which CLDR's ages lack.
func countOf(word string) int {
	switch word {
	case "a", "an", "one", "einem", "einer", "un", "une", "una", "um", "uma", "een", "en", "ett", "et", "o", "bir":
		return 1
	case "two", "zwei", "deux", "dos", "due", "dois", "duas", "twee":
		return 2
	case "three", "drei", "trois", "tres", "tre", "drie":
		return 3
	case "four", "vier", "quatre", "cuatro", "quattro", "quatro":
		return 4
	case "five", "funf", "cinq", "cinco", "cinque", "vijf":
		return 5
	case "six", "sechs", "seis", "sei", "zes":
		return 6
	}
	if len(word) > 3 || strings.Trim(word, digits) != "" {
		return 0
	}
	return number(word)
}
