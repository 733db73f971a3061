package credit

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/furrow/furrow/plugins/internal/extract/textutil"
)

// userName has digits only at its end.
var userName = regexp.MustCompile(`^\pL{3,}\d{1,4}$`)

// IsName is false of the labels, titles, dates and web addresses that stand in bylines beside names.
func IsName(name string) bool {
	lower := strings.ToLower(name)
	switch strings.TrimRight(strings.ReplaceAll(lower, ".", ""), "*") {
	case "by", "von", "par", "por", "text", "http", "https", "admin", "administrator", "author", "autor", "no author",
		"unknown", "follow", "share", "published", "updated", "twitter", "facebook", "email",
		"ceo", "jr", "sr", "phd", "md", "ms", "msc", "bsc", "mba", "mph", "rd", "rdn", "rn", "dvm", "cfa",
		"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday",
		"mon", "tue", "wed", "thu", "fri", "sat":
		return false
	}
	if textutil.HasAnyPrefix(lower, "photo ", "photos ", "photograph", "foto ", "fotos ", "illustration",
		"contact ", "email ", "e-mail ", "follow ", "send ", "subscribe", "share ", "view ", "see all", "read more",
		"more by", "more from", "about the ", "write to", "kontakt") ||
		textutil.ContainsAny(lower, " articles", " artikel", " posts", " beiträge", " profile", "®", " www.") ||
		strings.HasSuffix(name, " von") || strings.HasSuffix(name, " by") {
		return false
	}
	if strings.ContainsAny(name, "@0123456789:") {
		return userName.MatchString(name)
	}
	isShort := len(name) <= 60 && strings.Count(name, " ") < 6
	return len(name) >= 2 && isShort && strings.ContainsFunc(name, unicode.IsLetter)
}

// LooksPersonal is true of two to four words of which the first and last are capitalised,
// and none is the usual word of a label.
func LooksPersonal(text string) bool {
	words := strings.Fields(text)
	if len(words) < 2 || len(words) > 4 || !textutil.StartsUpper(text) || !textutil.StartsUpper(words[len(words)-1]) {
		return false
	}
	isLabelWord := func(word string) bool {
		switch strings.TrimSuffix(word, "s") {
		case "new", "the", "and", "of", "for", "press", "pres", "release", "report", "update",
			"blog", "post", "comment", "read", "share", "print", "home", "market", "event", "review":
			return true
		}
		return false
	}
	return IsName(text) && !textutil.EndsLikeSentence(text) && !slices.ContainsFunc(textutil.Words(text), isLabelWord)
}
