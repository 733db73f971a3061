package extract

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/furrow/furrow/plugins/internal/dates"
)

const (
	maxAuthors = 20
	// maxByLabel is the most bytes of the words before a name, such as "Written by".
	maxByLabel = 40
)

var (
	bylineStart = regexp.MustCompile(`(?i)^[^\pL\d]*(?:` +
		`(?:(?:written|posted|published|words|story|article|analysis|opinion|reported|reporting|text|` +
		`écrit|publié|rédigé|escrito|publicado|` +
		`scritto|pubblicato|geschreven|geschrieben|verfasst|erstellt|eingestellt|gepostet|veröffentlicht|` +
		`(?:ein )?(?:artikel|beitrag|gastbeitrag|bericht)|eine kolumne) )?` +
		`(?:by|von|par|por|di|door|av|af|authors?|autor(?:in|en|innen|a|es|e)?|auteure?s?)(?:\s*:\s*|\s+)|` +
		`(?:text(?: (?:&|and|und) \pL+)?|texte|texto|tekst|words|interview|redaktion|автор|作者)\s*[:：]\s*)`)
	nameSeparator = regexp.MustCompile(`(?i)\s*[,;|/•·⋅∙●、&\n]\s*|\s+(?:and|und|et|avec|with|og|och|[-–—])\s+`)
	// afterName matches the start of what follows a name in a byline.
	afterName = regexp.MustCompile(`\s+(?:for|in|at|on|under|à|is|am|um|für|Published|Updated|Posted|\pL+:)\s.*|` +
		`\s+For [Tt]he\s.*|` +
		`\s+(?:le|el|il|op|em)\s+\d.*|\s+\S*[@\d].*|\s*(?:기자|記者|记者)$`)
	// userName has digits only at its end.
	userName = regexp.MustCompile(`^\pL{3,}\d{1,4}$`)
	// weekday matches the one that opens a date, since a name may be that of a day.
	weekday  = regexp.MustCompile(`\s(?:on )?(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day,?(\s+(?:\pL{3,9}\.? )?\d)`)
	remark   = regexp.MustCompile(`\s*\([^)]*\)?`)
	jobTitle = regexp.MustCompile(`(?i)(?:(?:senior|chief|staff|contributing|associate|assistant|managing|deputy|` +
		`special|guest|freelance|national|foreign|political|business|news|markets?|economics|science|health|sports?|` +
		`technology|environment|energy|farm(?:ing)?|agricultur(?:e|al)|rural|arable|livestock) )*` +
		`\b(?:` + jobs + `)(s?)\b`)
)

const jobs = "reporter|writer|editor|correspondent|columnist|contributor|journaliste|journalist|analyst|expert|" +
	"marketer|manager|producer|photographer|specialist|director|redakteurin|redakteur|korrespondentin|korrespondent"

// namesIn cuts bylines into distinct names.
func namesIn(bylines []string) (names []string) {
	for _, byline := range bylines[:min(len(bylines), maxAuthors)] {
		for _, name := range splitByline(clip(tidy(byline), 400)) {
			isKnown := slices.ContainsFunc(names, func(had string) bool { return squeeze(had) == squeeze(name) })
			if !isKnown && isName(name) && len(names) < maxAuthors {
				names = append(names, name)
			}
		}
	}
	return names
}

func splitByline(byline string) (names []string) {
	switch {
	case hasAnyPrefix(byline, "http", "@", "/"):
		return nil
	case isPlainName(byline):
		return []string{byline}
	}
	byline = weekday.ReplaceAllString(remark.ReplaceAllString(byline, ""), ",$1")
	for i, part := range nameSeparator.Split(withoutBy(byline), -1) {
		if i > 0 && (hasAnyPrefix(part, "in ", "on ") || speaksOfPosting(part)) { // sections or a date follow
			break
		}
		// An employer follows such a title.
		if i > 0 && hasAnyPrefix(part, "CEO ", "Head of ", "Founder", "Co-founder", "Co-Founder") {
			break
		}
		names = append(names, bareName(part, i == 0))
		if containsAny(part, " under ", " unter ", " is ", " ist ") { // categories or a biography follow
			break
		}
	}
	return names
}

// isPlainName spares the usual first and last name all the patterns.
func isPlainName(byline string) bool {
	given, family, _ := strings.Cut(byline, " ")
	isWord := func(word string) bool {
		return startsUpper(word) && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })
	}
	return isWord(given) && isWord(family) && withoutBy(byline) == byline && !mayNameJob(byline)
}

func mayNameJob(text string) bool {
	text = strings.ToLower(text)
	for job := range strings.SplitSeq(jobs, "|") {
		if strings.Contains(text, job) {
			return true
		}
	}
	return false
}

// bareName strips one part of a byline of all but the name, if it has one.
func bareName(part string, isFirst bool) string {
	if isPlainName(part) {
		return part
	}
	name := afterName.ReplaceAllString(withoutBy(part), "")
	if name != part && dates.IsMonth(name) {
		return ""
	}
	if !mayNameJob(name) {
		return strings.Trim(name, " :-–—")
	}
	if title := jobTitle.FindStringSubmatchIndex(name); title != nil {
		// One person's title after a name describes that name: "Ann Lee, National Security Writer".
		isPlural := title[3] > title[2]
		name = name[:title[0]]
		if len(strings.Fields(name)) < 2 || !isFirst && !isPlural {
			return ""
		}
	}
	return strings.Trim(name, " :-–—")
}

// withoutBy leaves alone the "Di" of Di Smith and the "Von" of Von Hale, after which a single word remains.
func withoutBy(byline string) string {
	rest := byline[len(byLabel(byline)):]
	isOneName := !strings.Contains(rest, " ") && rest != strings.ToUpper(rest) && rest != strings.ToLower(rest)
	if isOneName && hasAnyPrefix(byline, "Di ", "Von ") {
		return byline
	}
	return rest
}

// byLabel gives the "By " or "Author: " that a text starts with. The pattern is slow, so a cheap test goes first.
func byLabel(text string) string {
	text = text[:min(len(text), maxByLabel)]
	lower := strings.ToLower(text)
	if !containsAny(lower, ":", "：", "by ", "von ", "par ", "por ", "di ", "door ", "av ", "af ", "aut") {
		return ""
	}
	return bylineStart.FindString(text)
}

// isByLabel is true of a "By" or an "Author:" with no name after it.
func isByLabel(text string) bool {
	return len(text) < 24 && text != "" && (byLabel(text+" ") == text+" " || byLabel(text+":") == text+":")
}

func isName(name string) bool {
	lower := strings.ToLower(name)
	switch strings.TrimRight(strings.ReplaceAll(lower, ".", ""), "*") {
	case "by", "von", "par", "por", "text", "http", "https", "admin", "administrator", "author", "autor", "no author",
		"unknown", "follow", "share", "published", "updated", "twitter", "facebook", "email",
		"ceo", "jr", "sr", "phd", "md", "ms", "msc", "bsc", "mba", "mph", "rd", "rdn", "rn", "dvm", "cfa",
		"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday",
		"mon", "tue", "wed", "thu", "fri", "sat":
		return false
	}
	if hasAnyPrefix(lower, "photo ", "photos ", "photograph", "foto ", "fotos ", "illustration") ||
		containsAny(lower, " articles", " artikel", " posts", " beiträge", " profile", "®", " www.") ||
		strings.HasSuffix(name, " von") || strings.HasSuffix(name, " by") {
		return false
	}
	if strings.ContainsAny(name, "@0123456789:") {
		return userName.MatchString(name)
	}
	isShort := len(name) <= 60 && strings.Count(name, " ") < 6
	return len(name) >= 2 && isShort && strings.ContainsFunc(name, unicode.IsLetter)
}

// looksPersonal is true of two to four words of which the first and last are capitalised,
// and none is the usual word of a label.
func looksPersonal(text string) bool {
	words := strings.Fields(text)
	if len(words) < 2 || len(words) > 4 || !startsUpper(text) || !startsUpper(words[len(words)-1]) {
		return false
	}
	return isName(text) && !endsLikeSentence(text) && !slices.ContainsFunc(wordsOf(text), func(word string) bool {
		switch strings.TrimSuffix(word, "s") {
		case "new", "the", "and", "of", "for", "press", "pres", "release", "report", "update",
			"blog", "post", "comment", "read", "share", "print", "home", "market", "event", "review":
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
