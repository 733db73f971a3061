package byline

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/furrow/furrow/plugins/internal/dates"
	"github.com/furrow/furrow/plugins/internal/extract/credit"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
)

// MaxAuthors bounds the names of one story.
const MaxAuthors = 20

var (
	nameSeparator = regexp.MustCompile(`(?i)\s*[,;|/•·⋅∙●、&\n]\s*(?:(?:and|und|et) )?|` +
		`\s+(?:and|und|et|avec|with|og|och|[-–—])\s+`)
	conjunction = regexp.MustCompile(`(?i) (?:and|und|et|og|och|&) `)
	// shortAnd parts two full names, unlike the "y" of "Ortega y Gasset".
	shortAnd = regexp.MustCompile(`(\p{Lu}\pL+ \p{Lu}\pL+) (?:y|e|i|en|и) (\p{Lu}\pL+ \p{Lu})`)
	// afterName matches the start of what follows a name in a byline.
	afterName = regexp.MustCompile(`\s+(?:for|in|at|on|under|à|is|am|um|für|Published|Updated|Posted|\pL+:)\s.*|` +
		`\s+For [Tt]he\s.*|` +
		`\s+(?:le|el|il|op|em)\s+\d.*|\s+\S*[@\d].*|\s*(?:기자|記者|记者)$`)
	// weekday matches the one that opens a date, since a name may be that of a day.
	weekday  = regexp.MustCompile(`\s(?:on )?(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day,?(\s+(?:\pL{3,9}\.? )?\d)`)
	remark   = regexp.MustCompile(`\s*\([^)]*\)?`)
	jobTitle = regexp.MustCompile(`(?i)(?:(?:senior|chief|staff|contributing|associate|assistant|managing|deputy|` +
		`vice|executive|special|guest|freelance|national|foreign|political|business|news|markets?|economics|science|` +
		`health|sports?|technology|environment|energy|farm(?:ing)?|agricultur(?:e|al)|rural|arable|livestock) )*` +
		`\b(?:` + jobs + `)(s?)\b`)
)

const jobs = "reporter|writer|editor|correspondent|columnist|contributor|journaliste|journalist|analyst|expert|" +
	"marketer|manager|producer|photographer|specialist|director|redakteurin|redakteur|korrespondentin|korrespondent|" +
	"president|officer|professor|researcher|scientist|consultant|presenter|rédacteur|rédactrice|periodista|redactor"

// namesIn cuts bylines into distinct names.
func namesIn(bylines []string) (names []string) {
	for _, byline := range bylines[:min(len(bylines), MaxAuthors)] {
		for _, name := range splitByline(textutil.Clip(textutil.Tidy(byline), 400)) {
			isKnown := slices.ContainsFunc(names, func(had string) bool {
				return textutil.NameKey(had) == textutil.NameKey(name)
			})
			if !isKnown && credit.IsName(name) && len(names) < MaxAuthors {
				names = append(names, name)
			}
		}
	}
	return names
}

func splitByline(byline string) (names []string) {
	switch {
	case textutil.HasAnyPrefix(byline, "http", "@", "/"):
		return nil
	case isPlainName(byline):
		return []string{byline}
	}
	byline = weekday.ReplaceAllString(remark.ReplaceAllString(byline, ""), ",$1")
	byline = shortAnd.ReplaceAllString(byline, "$1 and $2")
	list := credit.WithoutBy(byline)
	for i, part := range nameSeparator.Split(withoutTrailer(list, list != byline), -1) {
		// Sections, a date or an employer follow these.
		isEnd := textutil.HasAnyPrefix(part, "in ", "on ", "CEO ", "Head of ", "Founder", "Co-founder", "Co-Founder")
		if i > 0 && (isEnd || credit.StartsWithPosted(part)) {
			break
		}
		if i > 0 && credit.LooksPersonal(names[0]) && describesAuthor(part) {
			continue
		}
		names = append(names, bareName(part, i == 0))
		if textutil.ContainsAny(part, " under ", " unter ", " is ", " ist ") { // categories or a biography follow
			break
		}
	}
	return names
}

// describesAuthor is true of a rank or a department, which follows a person's name in a byline.
func describesAuthor(part string) bool {
	if textutil.HasAnyPrefix(part, "Head ", "Chief ", "Senior ", "Deputy ", "Staff ", "Lead ", "Principal ") {
		return true
	}
	switch strings.ToLower(part[strings.LastIndexByte(part, ' ')+1:]) {
	case "desk", "bureau", "newsroom", "department", "lab", "institute", "university", "corresponsal", "correspondant":
		return true
	}
	return false
}

// withoutTrailer cuts off what follows a finished list of names, which is a job, an employer or a link.
// A list is finished by the name after its last "and". One that began with "By" also ends at a bar or a bullet.
func withoutTrailer(list string, isLabelled bool) string {
	const bars = "|•·⋅∙●"
	from, ends := 0, bars
	if ands := conjunction.FindAllStringIndex(list, -1); ands != nil && !strings.ContainsAny(list[:ands[0][0]], bars) {
		from, ends = ands[len(ands)-1][1], bars+","
	} else if !isLabelled {
		return list
	}
	if end := strings.IndexAny(list[from:], ends); end > 0 {
		return list[:from+end]
	}
	return list
}

// isPlainName is true of a bare first and last name, which needs none of the slow patterns.
func isPlainName(byline string) bool {
	given, surname, _ := strings.Cut(byline, " ")
	isWord := func(word string) bool {
		return textutil.StartsUpper(word) && strings.TrimFunc(word, unicode.IsLetter) == ""
	}
	return isWord(given) && isWord(surname) && credit.WithoutBy(byline) == byline && !mayNameJob(byline)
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
	name := afterName.ReplaceAllString(credit.WithoutBy(part), "")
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
