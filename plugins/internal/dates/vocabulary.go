package dates

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

//go:generate sh -c "node cldr.js > cldr.tsv"
//go:embed cldr.tsv
var cldr string

// vocabulary holds one language's words for dates, folded.
type vocabulary struct {
	// months goes by a name's words, joined without spaces.
	months map[string]month
	// fillers are the other words that stand inside a date, such as "de" and "th".
	fillers map[string]bool
	// periods are the parts of the day, each with the hour in its middle, in tenths.
	periods []phrase
	// ages are those that take no number, such as "неделю назад", and days are such as "yesterday". Both are in
	// seconds.
	ages, days []phrase
	// counted are the ages such as "3 days ago", by the first byte after the number. No two languages confuse them,
	// so only the vocabulary of all languages has them.
	counted map[byte][]phrase
}

// month is one of a calendar's. Its number is 0 for a word that only marks a number as the month's, as "月" does.
type month struct {
	calendar string
	number   int
}

// phrase is the words on either side of a number. If it takes no number, they are all in before.
type phrase struct {
	before, after string
	hasNumber     bool
	value         int
}

// vocabularies gives that of each language, and under "" one for a text of unknown language.
var vocabularies = sync.OnceValue(func() map[string]*vocabulary {
	byLanguage := map[string]*vocabulary{}
	all := &vocabulary{months: map[string]month{}, fillers: map[string]bool{}, counted: map[byte][]phrase{}}
	votes := map[string]map[month]int{}
	for line := range strings.Lines(cldr) {
		language, data, isData := strings.Cut(line, "\t")
		if !isData || language == "calendars" {
			continue
		}
		v := readVocabulary(data)
		for name, m := range v.months {
			if votes[name] == nil {
				votes[name] = map[month]int{}
			}
			votes[name][m]++
		}
		v.addAbbreviations()
		byLanguage[language] = v
		maps.Copy(all.fillers, v.fillers)
		for _, p := range v.ages {
			if p.hasNumber && p.after != "" {
				all.counted[p.after[0]] = append(all.counted[p.after[0]], p)
			}
		}
		v.ages = slices.DeleteFunc(v.ages, func(p phrase) bool { return p.hasNumber })
		all.ages = append(all.ages, v.ages...)
		for _, p := range v.periods {
			if utf8.RuneCountInString(p.before+p.after) < len(p.before+p.after) { // Latin ones read like time zones
				all.periods = append(all.periods, p)
			}
		}
	}
	// A name counts if nearly all of its languages agree. "Listopad" is October in Croatian and November in Polish.
	for name, counts := range votes {
		total := 0
		for _, count := range counts {
			total += count
		}
		for m, count := range counts {
			if 5*count > 4*total {
				all.months[name] = m
			}
		}
	}
	byLanguage[""] = all
	return byLanguage
})

// vocabulariesFor gives a language's own and the English one, which templates keep. The last is that of all languages.
func vocabulariesFor(language string) []*vocabulary {
	all := vocabularies()
	if own := all[language]; own != nil && language != "" && language != "en" {
		return []*vocabulary{own, all["en"], all[""]}
	}
	return []*vocabulary{all["en"], all[""]}
}

// spokenIn leaves out the vocabulary of all languages if the page's is known.
func spokenIn(language string) []*vocabulary {
	all := vocabulariesFor(language)
	if language != "" && vocabularies()[language] != nil {
		return all[:len(all)-1]
	}
	return all
}

func readVocabulary(line string) *vocabulary {
	var data struct {
		Months              map[string]map[string]int
		Fillers             []string
		Periods, Ages, Days map[string]int
	}
	mustDecode(line, &data)
	v := &vocabulary{months: map[string]month{}, fillers: map[string]bool{}}
	v.periods, v.ages, v.days = phrasesOf(data.Periods), phrasesOf(data.Ages), phrasesOf(data.Days)
	for _, filler := range data.Fillers {
		v.fillers[fold(filler)] = true
	}
	for _, calendar := range slices.Sorted(maps.Keys(data.Months)) {
		for _, name := range slices.Sorted(maps.Keys(data.Months[calendar])) {
			key := strings.ReplaceAll(fold(name), " ", "")
			if _, isTaken := v.months[key]; !isTaken || calendar == gregorian {
				v.months[key] = month{calendar, data.Months[calendar][name]}
			}
		}
	}
	return v
}

func mustDecode(line string, into any) {
	if err := json.Unmarshal([]byte(line), into); err != nil {
		panic(fmt.Errorf("cldr.tsv: %w", err))
	}
}

// addAbbreviations adds the first three and four letters of each Gregorian name, if they start no other month's.
func (v *vocabulary) addAbbreviations() {
	starts := map[string][]month{}
	for name, m := range v.months {
		letters := []rune(name)
		for size := 3; size <= 4 && size < len(letters) && m.calendar == gregorian; size++ {
			starts[string(letters[:size])] = append(starts[string(letters[:size])], m)
		}
	}
	for start, months := range starts {
		if _, isName := v.months[start]; !isName && len(slices.Compact(months)) == 1 {
			v.months[start] = months[0]
		}
	}
}

// phrasesOf reads patterns in which "#" is the number. The longest come first, so that "avant-hier" beats "hier".
func phrasesOf(patterns map[string]int) (phrases []phrase) {
	sorted := slices.Sorted(maps.Keys(patterns))
	slices.SortStableFunc(sorted, func(a, b string) int { return len(b) - len(a) })
	for _, pattern := range sorted {
		before, after, hasNumber := strings.Cut(withoutDots(fold(pattern)), "#")
		phrases = append(phrases, phrase{strings.TrimSpace(before), strings.TrimSpace(after), hasNumber,
			patterns[pattern]})
	}
	return phrases
}

// surrounds reports whether one text ends in the phrase's first words and another starts with its last.
func (p *phrase) surrounds(before, after string) bool {
	before, endsSo := strings.CutSuffix(before, p.before)
	after, startsSo := strings.CutPrefix(after, p.after)
	return endsSo && startsSo && !joins(before, p.before) && !joins(p.after, after)
}

// joins is true if two texts would meet inside a word. Scripts from Thai on write no spaces, or attach particles.
func joins(left, right string) bool {
	const thai = 0x0E00
	last, _ := utf8.DecodeLastRuneInString(left)
	first, _ := utf8.DecodeRuneInString(right)
	return isLetter(last) && isLetter(first) && last < thai && first < thai
}

// isLetter includes the vowel signs of Indian scripts and Thai.
func isLetter(r rune) bool {
	return unicode.IsLetter(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}

func withoutDots(text string) string {
	return strings.ReplaceAll(text, ".", "")
}

// fold gives a text in lower case, with single spaces and ASCII digits, and without accents or invisible marks.
func fold(text string) string {
	text = strings.TrimSpace(strings.Map(foldRune, text))
	if strings.Contains(text, "  ") {
		return strings.Join(strings.Fields(text), " ")
	}
	return text
}

func foldRune(r rune) rune {
	switch {
	case unicode.IsSpace(r):
		return ' '
	case r < utf8.RuneSelf:
		return unicode.ToLower(r)
	case unicode.IsDigit(r): // each script's digits stand in a row, from zero
		zero := r
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + (r-zero)%10
	case r >= 0x0300 && r <= 0x036F, r >= 0x064B && r <= 0x0655, unicode.Is(unicode.Cf, r):
		return -1
	case r < 0x0700 || r >= 0x1E00 && r < 0x2000: // Latin, Greek, Cyrillic and Arabic
		if parts := norm.NFD.PropertiesString(string(r)).Decomposition(); parts != nil {
			r, _ = utf8.DecodeRune(parts)
		}
	}
	switch r {
	case 'ı':
		return 'i'
	case 'ی', 'ى':
		return 'ي'
	case 'ک':
		return 'ك'
	case '’':
		return '\''
	case '،':
		return ','
	case '：':
		return ':'
	}
	return unicode.ToLower(r)
}
