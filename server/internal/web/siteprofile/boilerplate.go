package siteprofile

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"
)

const (
	// A line is boilerplate once it has been in leastSharing of the latest keptArticles, and in half of those seen.
	keptArticles = 12
	leastSharing = 4
	// Templates put their lines at the ends of a body, so only so many are looked at there.
	firstLines, lastLines = 6, 14
	// A longer line is boilerplate only at the end, as small print is. Elsewhere it is a running story's background.
	maxInsertBytes = 160
	// A shorter line is removed only from the ends. Between paragraphs it is a heading that many articles have.
	leastInsertBytes = 30
	maxBoilerplate   = 32
	maxLineBytes     = 2000
)

// WantsTexts is true while the profile should learn from every article's text. After that a sample is enough.
func (p *Profile) WantsTexts() bool { return len(p.Lines) < keptArticles }

// LearnText takes in the text of an article that is no copy of another.
func (p *Profile) LearnText(text string) {
	lines := strings.Split(text, "\n")
	if len(lines) > firstLines+lastLines {
		lines = slices.Delete(lines, firstLines, len(lines)-lastLines)
	}
	hashes := make([]uint32, len(lines))
	for i, line := range lines {
		hashes[i] = uint32(xxhash.Sum64String(line))
	}
	p.Lines = withLatest(p.Lines, hashes, keptArticles)
	isAtEnd := true
	for i, line := range slices.Backward(lines) {
		isShared := p.isShared(hashes[i])
		isAtEnd = isAtEnd && (isShared || len(line) < leastInsertBytes)
		fits := line != "" && len(line) <= maxLineBytes && (isAtEnd || len(line) <= maxInsertBytes)
		if isShared && fits && !slices.Contains(p.Boilerplate, line) {
			p.Boilerplate = withLatest(p.Boilerplate, line, maxBoilerplate)
		}
	}
}

func (p *Profile) isShared(line uint32) bool {
	count := 0
	for _, article := range p.Lines {
		if slices.Contains(article, line) {
			count++
		}
	}
	return count >= leastSharing && 2*count >= len(p.Lines)
}

// Strip takes a site's boilerplate out of an article's text. A text that has nothing else stays as it is.
func Strip(text string, boilerplate []string) string {
	if len(boilerplate) == 0 {
		return text
	}
	return strip(text, "\n", func(line string) bool { return slices.Contains(boilerplate, line) })
}

// StripMarkdown is Strip for the same article as Markdown, whose paragraphs are compared by their letters.
func StripMarkdown(markdown string, boilerplate []string) string {
	if len(boilerplate) == 0 || markdown == "" {
		return markdown
	}
	shared := map[string]bool{}
	for _, line := range boilerplate {
		shared[lettersOf(line)] = true
	}
	delete(shared, "")
	return strip(markdown, "\n\n", func(block string) bool { return shared[lettersOf(block)] })
}

func strip(text, separator string, isShared func(string) bool) string {
	parts := strings.Split(text, separator)
	for len(parts) > 0 && isShared(parts[0]) {
		parts = parts[1:]
	}
	for len(parts) > 0 && isShared(parts[len(parts)-1]) {
		parts = parts[:len(parts)-1]
	}
	if len(parts) == 0 {
		return text
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return len(part) >= leastInsertBytes && isShared(part) })
	return strings.Join(parts, separator)
}

var linkTarget = regexp.MustCompile(`\]\([^)]*\)`)

func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, linkTarget.ReplaceAllString(text, ""))
}
