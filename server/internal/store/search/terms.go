// Package search has the parts of the full-text index that need no database: the terms of a page, their postings,
// the finding and ranking of matches, and their snippets.
//
// The index holds every word as it is written, filed under its stem. So package analysis decides which words a query
// takes, by the same rules as for a topic.
package search

import (
	"strings"
	"unicode"

	"github.com/furrow/furrow/plugins/sdk/analysis"
	"github.com/furrow/furrow/plugins/sdk/query"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// A term of the index is, in order: the field's mark, the stem, afterStem, the word as written if it differs from the
// stem, and shoutedMark if the text is all capitals. For a field without words it is the mark and the value.
const (
	afterStem   = " "
	shoutedMark = "!"
)

// A position is the number of a token, followed by two bits that say what stands before it.
const (
	afterBreak = 1 << iota
	tiedToLast
	jointBits = 2
	// headlineStart is the number of a headline's first token. No text is long enough to run into it.
	headlineStart = 1 << 25
)

func markOf(f query.Field) string {
	if f.IsText() {
		return ""
	}
	return "@" + f.String() + ":"
}

// Marks lists what may stand before the stem in a term. A space follows the stem.
func Marks() []string {
	return []string{markOf(query.Anywhere), markOf(query.Author), markOf(query.Tag), markOf(query.Section)}
}

// Read gives an article as a query reads it. Cutting its text into words takes most of the time, and can be left out.
func Read(analyzer *analysis.Analyzer, stored *furrowv1.Article, withText bool) *query.Article {
	a := &query.Article{
		URL:      stored.GetUrl(),
		Language: analysis.LanguageUnlessKnown(stored.GetLanguage(), stored.GetText()),
		Section:  stored.GetSection(),
		Authors:  stored.GetAuthors(),
		Tags:     stored.GetTags(),
	}
	if withText {
		a.Headline = analyzer.Tokens(stored.GetHeadline(), a.Language)
		a.Text = analyzer.Tokens(analysis.WithStandfirst(stored.GetSummary(), stored.GetText()), a.Language)
	}
	return a
}

// Word is an entry of the index's dictionary, which finds the stems of a word by its beginning or by a part of it.
type Word struct {
	// Rules is the code of the language rules that it was read by.
	Rules, Word, Stem string
}

// Batch is what some pages add to one segment of the index. Its zero value is ready.
type Batch struct {
	Lists map[string]*List
	// Words are the new dictionary entries. A word is left out if it equals its stem and cannot be a compound.
	Words map[Word]bool
	// known caches the term of each word, so that it is not built again for every occurrence.
	known map[fieldForm]*termPositions
	open  []*termPositions
}

type fieldForm struct {
	mark string
	form *analysis.Form
}

// termPositions holds a term's positions in the page that is being added.
type termPositions struct {
	term      string
	positions []uint32
}

// Add takes in a page. Entries must ascend.
func (b *Batch) Add(analyzer *analysis.Analyzer, entry int64, a *query.Article) {
	if b.known == nil {
		b.known, b.Words = map[fieldForm]*termPositions{}, map[Word]bool{}
	}
	for _, field := range []query.Field{query.Anywhere, query.Headline, query.Author, query.Tag, query.Section} {
		first, mark := 0, markOf(field)
		if field == query.Headline {
			first = headlineStart
		}
		for i, token := range a.Words(analyzer, field) {
			b.gather(fieldForm{mark, token.Form}, positionOf(first+i, token))
		}
	}
	for _, g := range b.open {
		b.AddPosting(g.term, Posting{entry, g.positions})
		g.positions = g.positions[:0]
	}
	b.open = b.open[:0]
	b.AddPosting(markOf(query.Site)+a.Key(query.Site), Posting{entry, []uint32{0}})
	// Every page has a language term, so that term's list stores the page's length where positions would be.
	length := Weigh(uint32(len(a.Headline)), uint32(len(a.Text)))
	b.AddPosting(markOf(query.Language)+a.Key(query.Language)+afterStem+analyzer.Rules(a.Language),
		Posting{entry, []uint32{uint32(length)}})
}

func (b *Batch) gather(key fieldForm, position uint32) {
	g := b.known[key]
	if g == nil {
		f := key.form
		g = b.positionsOf(key.mark + termOf(f))
		b.known[key] = g
		if f.Word != f.Stem || f.MayContain() {
			b.Words[Word{f.Language(), f.Word, f.Stem}] = true
		}
	}
	if len(g.positions) == 0 {
		b.open = append(b.open, g)
	}
	g.positions = append(g.positions, position)
}

// positionsOf returns the same record for all forms that make the same term, such as "U.K." and "UK".
func (b *Batch) positionsOf(term string) *termPositions {
	key := fieldForm{mark: term}
	if b.known[key] == nil {
		b.known[key] = &termPositions{term: term}
	}
	return b.known[key]
}

// AddPosting appends to a term's list.
func (b *Batch) AddPosting(term string, p Posting) {
	if b.Lists == nil {
		b.Lists = map[string]*List{}
	}
	list := b.Lists[term]
	if list == nil {
		list = &List{}
		b.Lists[term] = list
	}
	list.Add(p)
}

func termOf(f *analysis.Form) string {
	term := f.Stem + afterStem
	if f.Written != f.Stem {
		term += f.Written
	}
	if f.Shouted {
		term += shoutedMark
	}
	return term
}

// tokenOf undoes termOf, for a term without its field's mark. It reports false if the language makes no word of it.
func tokenOf(analyzer *analysis.Analyzer, term, language string) (analysis.Token, bool) {
	term, shouted := strings.CutSuffix(term, shoutedMark)
	stem, written, _ := strings.Cut(term, afterStem)
	if written == "" {
		written = stem
	}
	tokens := analyzer.Tokens(written, language)
	if len(tokens) == 0 {
		return analysis.Token{}, false
	}
	form := *tokens[0].Form
	form.Shouted = shouted
	return analysis.Token{Form: &form, Minor: form.Minor, Unspaced: form.Unspaced}, true
}

func positionOf(number int, token analysis.Token) uint32 {
	position := uint32(number) << jointBits
	if token.Break {
		position |= afterBreak
	}
	if token.Tied {
		position |= tiedToLast
	}
	return position
}

// IsContentWord is false of a minor word, but true of a number, which two reports of one event often share.
func IsContentWord(token analysis.Token) bool {
	isNumber := !strings.ContainsFunc(token.Word, func(r rune) bool { return !unicode.IsNumber(r) && r != '.' })
	return !token.Minor || isNumber
}
