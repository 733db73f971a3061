package dates

import (
	"regexp"
	"slices"
	"strings"
	"time"
)

const oneDay = 24 * time.Hour

var (
	// ageToken is a number, a word or one mark. Marks stay, so that no phrase is read across them.
	ageToken     = regexp.MustCompile(`\d+(?:[:.,]\d+)*|\pL+(?:['’]\pL+)?|[^\s.]`)
	timeOfDay    = regexp.MustCompile(`^\d\d?[:.]\d\d`)
	eastAsianAge = regexp.MustCompile(`(\d{1,3}) ?(秒|分钟|分鐘|分|時間|小时|小時|日|天|週間|周|週|초|분|시간|일|주) ?[前전]`)
)

// Age reads how long ago a text says that something was: "3 days ago", "vor einer Stunde" or "yesterday".
// Months and years are not read, since they name no day. The locale tells the French "hier" from the German one.
func Age(text, locale string) (age time.Duration, found bool) {
	text = strings.ToLower(text[:min(len(text), maxText)])
	if strings.Contains(text, "前") || strings.Contains(text, "전") {
		if m := eastAsianAge.FindStringSubmatch(text); m != nil {
			unit, _ := unitOf(m[2])
			return time.Duration(number(m[1])) * unit, true
		}
	}
	language, _, _ := strings.Cut(strings.ToLower(locale), "-")
	if !mayHoldAge(text, language) {
		return 0, false
	}
	tokens := ageToken.FindAllString(text, -1)
	for i := range tokens {
		if counted, isCounted := countedAge(tokens[:i], tokens[i], tokens[i+1:]); isCounted {
			return counted, true
		}
		if named, isNamed := namedDay(tokens, i, language); isNamed {
			return named, true
		}
	}
	return 0, false
}

// Before gives the day that lies an age before a moment. It is never a time of day, since ages are rounded.
func Before(moment time.Time, age time.Duration) Date {
	return Date{Time: moment.UTC().Add(-age).Truncate(oneDay)}
}

// mayHoldAge spares most lines the cost of being cut into tokens.
func mayHoldAge(text, language string) bool {
	for word := range strings.FieldsFuncSeq(text, isNoLetter) {
		_, isDay := daysBack(word, language)
		if isDay || precedesAge(word) || followsAge(word) || word == "il" || word == "går" || word == "dag" {
			return true
		}
	}
	return false
}

// countedAge reads a unit of time with the count before it and the word for "ago" on either side.
func countedAge(before []string, word string, after []string) (time.Duration, bool) {
	unit, isUnit := unitOf(word)
	if !isUnit {
		return 0, false
	}
	count := 0
	if len(before) > 0 && !endsInAgo(before) {
		count = countOf(before[len(before)-1])
	}
	switch {
	case count > 0:
		before = before[:len(before)-1]
	case isOneUnit(word):
		count = 1
	default:
		return 0, false
	}
	return time.Duration(count) * unit, endsInAgo(before) || len(after) > 0 && followsAge(after[0])
}

func endsInAgo(tokens []string) bool {
	last := len(tokens) - 1
	isFrench := last >= 2 && slices.Equal(tokens[last-2:], []string{"il", "y", "a"})
	return isFrench || last >= 0 && precedesAge(tokens[last])
}

// namedDay reads "yesterday" and "today" where they end a phrase or go with a time of day.
// "Today" also ends names and slogans, so without a time it has to stand alone.
func namedDay(tokens []string, at int, language string) (time.Duration, bool) {
	word, first := tokens[at], at
	if at > 0 && tokens[at-1] == "i" { // Scandinavian "i går"
		word, first = "i"+word, at-1
	}
	days, isDay := daysBack(word, language)
	if word == "hier" && at > 1 && tokens[at-2] == "avant" {
		days++
	}
	if !isDay {
		return 0, false
	}
	after := tokens[at+1:]
	hasClock := slices.ContainsFunc(after[:min(len(after), 3)], timeOfDay.MatchString) ||
		len(after) > 2 && countOf(after[1]) > 0 && slices.Contains([]string{"h", "am", "pm"}, after[2])
	endsPhrase := len(after) == 0 || slices.Contains([]string{"|", "·", "•", ",", "by"}, after[0])
	return time.Duration(days) * oneDay, hasClock || endsPhrase && (days > 0 || first == 0)
}
