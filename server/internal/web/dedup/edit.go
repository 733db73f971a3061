package dedup

import (
	"regexp"
	"slices"
	"strings"
)

// maxNoticeWords is the most that a stamp or an advert's line has.
const maxNoticeWords = 40

var (
	// A notice is a line that the site's software adds. It is known by its first words.
	notice = regexp.MustCompile(`(?i)^\W*(?:` +
		`(?:advert(?:isement|ising)?|ads?|sponsored(?: by| content| links?)?|promoted|paid content|anzeige|werbung|` +
		`publicité|publicidade?|pubblicità)\s*(?:[:|·–—-]|$)|sponsored by\b|` +
		`(?:(?:page |last |first )?(?:updated?|modified|published|posted|generated|refreshed|rendered)|` +
		`aktualisiert|mis à jour|actualizado|aggiornato)\b\D{0,16}\d.{0,40}$)`)
	// A stamp is a time of day, an age or a counter.
	stamp = regexp.MustCompile(`(?i)\d{4}-\d\d-\d\d[T ]\d\d:[\d:.]+\S*|\b\d{1,2}:\d\d(?::\d\d)?(?: ?[ap]m)?|` +
		`\b(?:\d+|an?) ?(?:s|sec|second|m|min|minute|h|hr|hour|d|day|week|month)s? ago\b|\bjust now\b|` +
		`\b\d[\d,.]*k? (?:views?|comments?|shares?|likes?|reads?)\b`)
)

// Edited reports whether two versions of a text differ in what the author wrote. Case, spacing and
// punctuation do not count, and nor do adverts, stamps such as "5 minutes ago", or counters of views.
func Edited(before, after string) bool {
	return before != after && !slices.Equal(lastingWords(before), lastingWords(after))
}

func lastingWords(text string) (all []byte) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); strings.Count(line, " ") < maxNoticeWords {
			if notice.MatchString(line) {
				continue
			}
			if !strings.HasSuffix(line, ".") { // in a sentence, a time is part of the story
				line = stamp.ReplaceAllString(line, " ")
			}
		}
		for word := range words(line) {
			all = append(append(all, word...), ' ')
		}
	}
	return all
}
