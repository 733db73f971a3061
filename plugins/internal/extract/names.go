package extract

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/furrow/furrow/plugins/internal/dates"
)

const maxAuthors = 20

var (
	bylineStart = regexp.MustCompile(`(?i)^[^\pL\d]*(?:` +
		`(?:(?:written|posted|published|words|story|reported|reporting|text|écrit|publié|rédigé|escrito|publicado|scritto|` +
		`pubblicato|(?:ein )?(?:artikel|beitrag|gastbeitrag|bericht)|eine kolumne|` +
		`geschreven|geschrieben|verfasst|erstellt|eingestellt|gepostet|veröffentlicht) )?` +
		`(?:by|von|par|por|di|door|av|af|authors?|autor(?:in|en|innen|a|es|e)?|auteure?s?)(?:\s*:\s*|\s+)|` +
		`(?:text(?: (?:&|and|und) \pL+)?|texte|texto|tekst|words|interview|redaktion|автор|作者)\s*[:：]\s*)`)
	nameSeparator = regexp.MustCompile(`(?i)\s*[,;|/•·、&\n]\s*|\s+(?:and|und|et|avec|with|og|och|[-–—])\s+`)
	// afterName matches the start of what follows a name in a byline.
	afterName = regexp.MustCompile(`\s+(?:for|in|at|on|under|à|is|am|um|für|Published|Updated|Posted|\pL+:)\s.*|\s+(?:le|el|il|op|em)\s+\d.*|` +
		`\s+\S*[@\d].*|\s*(?:기자|記者|记者)$`)
	// userName has digits only at its end.
	userName = regexp.MustCompile(`^\pL{3,}\d{1,4}$`)
	remark   = regexp.MustCompile(`\s*\([^)]*\)?`)
	jobTitle = regexp.MustCompile(`(?i)(?:(?:senior|chief|staff|contributing|associate|assistant|managing|deputy|special|guest|freelance|national|foreign|` +
		`political|business|news|markets?|economics|science|health|sports?|technology|environment|energy|farm(?:ing)?|agricultur(?:e|al)|rural|arable|livestock) )*` +
		`\b(?:reporter|writer|editor|correspondent|columnist|contributor|journalist|analyst|expert|marketer|manager|producer|photographer|specialist|director|redakteur(?:in)?|korrespondent(?:in)?|journaliste)(s?)\b`)
)

// namesIn cuts bylines into distinct names.
func namesIn(bylines []string) (names []string) {
	for _, byline := range bylines[:min(len(bylines), maxAuthors)] {
		if byline = clip(tidy(byline), 400); hasAnyPrefix(byline, "http", "@", "/") {
			continue
		}
		for i, part := range nameSeparator.Split(withoutBy(remark.ReplaceAllString(byline, "")), -1) {
			if i > 0 && hasAnyPrefix(part, "in ", "on ") { // sections or a date follow
				break
			}
			name := bareName(part, i == 0)
			if isName(name) && len(names) < maxAuthors && !slices.ContainsFunc(names, func(had string) bool { return squeeze(had) == squeeze(name) }) {
				names = append(names, name)
			}
			if containsAny(part, " under ", " unter ", " is ", " ist ") { // categories or a biography follow
				break
			}
		}
	}
	return names
}

// bareName strips one part of a byline of all but the name, if it has one.
func bareName(part string, isFirst bool) string {
	name := afterName.ReplaceAllString(withoutBy(part), "")
	if name != part && dates.IsMonth(name) {
		return ""
	}
	if title := jobTitle.FindStringSubmatchIndex(name); title != nil {
		// One person's title after a name describes that name: "Ann Lee, National Security Writer".
		isPlural := title[3] > title[2]
		if name = name[:title[0]]; len(strings.Fields(name)) < 2 || !isFirst && !isPlural {
			return ""
		}
	}
	return strings.Trim(name, " :-–—")
}

// withoutBy leaves alone the "Di" of Di Smith and the "Von" of Von Hale, after which a single word remains.
func withoutBy(byline string) string {
	rest := bylineStart.ReplaceAllString(byline, "")
	if !strings.Contains(rest, " ") && hasAnyPrefix(byline, "Di ", "Von ") && rest != strings.ToUpper(rest) && rest != strings.ToLower(rest) {
		return byline
	}
	return rest
}

// isByLabel is true of a "By" or an "Author:" with no name after it.
func isByLabel(text string) bool {
	return len(text) < 24 && text != "" && (bylineStart.FindString(text+" ") == text+" " || bylineStart.FindString(text+":") == text+":")
}

func isName(name string) bool {
	switch strings.ToLower(strings.ReplaceAll(name, ".", "")) {
	case "by", "von", "par", "por", "text", "http", "https", "admin", "administrator", "author", "autor", "no author", "unknown",
		"follow", "share", "published", "updated", "twitter", "facebook", "email",
		"ceo", "jr", "sr", "phd", "md", "ms", "msc", "bsc", "mba", "mph", "rd", "rdn", "rn", "dvm", "cfa",
		"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday":
		return false
	}
	if hasAnyPrefix(name, "Photo ", "Photos ", "Photograph", "Foto ", "Fotos ", "Illustration") ||
		containsAny(strings.ToLower(name), " articles", " artikel", " posts", " beiträge", " profile") {
		return false
	}
	if strings.ContainsAny(name, "@0123456789:") {
		return userName.MatchString(name)
	}
	return len(name) >= 2 && len(name) <= 60 && len(strings.Fields(name)) <= 6 && strings.ContainsFunc(name, unicode.IsLetter)
}

// looksPersonal is true of two to four words of which the first and last are capitalised, and none is the usual word of a label.
func looksPersonal(text string) bool {
	words := strings.Fields(text)
	if len(words) < 2 || len(words) > 4 || !isName(text) || !startsUpper(text) || !startsUpper(words[len(words)-1]) || endsLikeSentence(text) {
		return false
	}
	return !slices.ContainsFunc(wordsOf(text), func(word string) bool {
		switch strings.TrimSuffix(word, "s") {
		case "new", "the", "and", "of", "for", "press", "pres", "release", "report", "update", "blog", "post", "comment", "read", "share", "print", "home", "market", "event", "review":
			return true
		}
		return false
	})
}

func startsUpper(text string) bool {
	for _, first := range text {
		return unicode.IsUpper(first)
	}
	return false
}
