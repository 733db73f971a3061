package analysis

import (
	"slices"
	"strings"
	"sync"
	"unicode"
)

const (
	// leastStyledName is the length of the shortest acronym that papers write with one capital: "Nato",
	// but never "Cap" for CAP.
	leastStyledName = 4
	// leastSpacedPart is the shortest half of a word that is found with a space in it: "heat wave", but not "car pet".
	leastSpacedPart = 4
)

// Typed is a word or a phrase as a user gave it. A word after = is wanted only as it is written.
type Typed struct {
	Text string
	// Prefix is true if its last word may go on.
	Prefix bool
	Mode   Mode
}

// Mode says how closely a text must have what was typed.
type Mode int

const (
	// Phrase wants every word, in any inflection and spelling. A word in capitals is a name.
	Phrase Mode = iota
	// Keyword is Phrase, but one of the language's commonest words, if it stands alone, is found only as a name.
	// So the English keyword "war" does not take every German article.
	Keyword
	// Pasted is Phrase for a word out of a line in capitals, which may stand in such a line.
	Pasted
	// Label is Phrase without inflections, for the names of people.
	Label
	// Ranking wants only the content words, and takes their relatives too. It is for texts cut to their content words.
	Ranking
)

// Pattern reads what was typed.
func (a *Analyzer) Pattern(typed Typed, language string) *Pattern {
	b := patternBuilder{Analyzer: a, Typed: typed, language: a.load(language)}
	b.tokens = a.appendTokens(nil, typed.Text, b.language, false)
	if n := len(b.tokens); n > 1 && b.tokens[n-1].Unspaced && b.tokens[n-1].Minor {
		b.tokens = b.tokens[:n-1] // the pair before it has this character
	}
	if typed.Mode == Ranking {
		b.tokens = ContentWords(b.tokens)
	}
	p := &Pattern{}
	for i := range b.tokens {
		p.words = append(p.words, b.word(i))
	}
	if len(p.words) == 1 {
		if slot := p.words[0].steps[0].Slots[0]; slot.mayBePart() && (slot.rule == inflected || slot.rule == byStem) {
			p.part = &Slot{Form: slot.Form, rule: asPart}
		}
	}
	return p
}

type patternBuilder struct {
	*Analyzer
	Typed
	language *language
	tokens   []Token
}

func (b *patternBuilder) word(i int) typedWord {
	w := typedWord{Token: b.tokens[i]}
	slot := Slot{Form: w.Form, rule: b.ruleAt(i)}
	if i > 0 && !w.Break {
		slot.joint = noBreak
	}
	w.steps = []Step{{Slots: []Slot{slot}, Words: 1}}
	add := func(text string, rule rule, words int) {
		if form := b.formOf(text); form != nil {
			w.steps = append(w.steps, Step{Slots: []Slot{{Form: form, rule: rule, joint: slot.joint}}, Words: words})
		}
	}
	if slot.rule == inflected {
		for _, v := range w.variants() {
			add(v.text, v.rule, 1)
		}
	}
	if w.Word == "&" && i > 0 && !w.Tied && b.language.code == "en" {
		add("and", sameWord, 1)
	}
	if !mayJoinOrSplit(slot) {
		return w
	}
	if i+1 < len(b.tokens) && b.mayJoin(i) {
		if joined := b.formOf(w.Written + b.tokens[i+1].Written); joined != nil {
			add(joined.Written, b.ruleOf(joined), 2)
		}
	}
	if letters(w.Written) > 1 && !isNumber(w.Form) {
		w.splits = sync.OnceValue(func() []Step { return b.splitsOf(slot) })
	}
	return w
}

// mayJoinOrSplit is true of a word that a text may join to the next word, or split in two.
func mayJoinOrSplit(s Slot) bool {
	return !s.Unspaced && !strings.ContainsFunc(s.Word, isSign) && !strings.Contains(s.Word, "#") &&
		slices.Contains([]rule{inflected, sameWord, asName, asStyledName}, s.rule)
}

func isNumber(f *Form) bool { return !strings.ContainsFunc(f.Word, unicode.IsLetter) }

func (b *patternBuilder) ruleAt(i int) rule {
	t, isLast := b.tokens[i], i == len(b.tokens)-1
	isCommon := func(t Token) bool { return b.language.isCommon(b.language.lower(t.Written)) }
	switch {
	case b.Prefix && isLast, t.Unspaced && characterEnd(t.Word, 0) == len(t.Word): // it begins a pair
		return asPrefix
	case t.Unspaced:
		return sameWord
	case b.isExact(i) && b.Mode == Ranking:
		return sameWord
	case b.isExact(i):
		return asWritten
	case b.Mode == Ranking:
		return byStem
	case len(b.tokens) == 1 && isCommon(t) && (b.Mode == Keyword || b.Mode == Phrase && t.capitals() > 1):
		return asRareName
	case i > 0 && t.isCapitalised() && !slices.ContainsFunc(b.tokens, func(t Token) bool { return !isCommon(t) }):
		return asName // "The Who"
	case !isLast && letters(t.Word) == 1 && b.tokens[i+1].Tied && letters(b.tokens[i+1].Word) > 2:
		return sameWord // "X-ray" and "x-ray"
	case !isLast && b.ruleOf(t.Form) == asName && isNumber(b.tokens[i+1].Form):
		return asStyledName // "COP 30" and "Cop 30"
	default:
		return b.ruleOf(t.Form)
	}
}

// ruleOf picks the rule for a word by its spelling. A word with digits matches in any case, since it is unambiguous.
func (b *patternBuilder) ruleOf(f *Form) rule {
	isName := f.isInCapitals() && !strings.ContainsAny(f.Word, digits+"+#")
	switch {
	case isName && letters(f.singular()) >= leastStyledName:
		return asStyledName
	case isName:
		return asName
	case b.Mode == Label:
		return sameWord
	default:
		return inflected
	}
}

// isExact is true of a word after =, and of the words joined to it by hyphens or apostrophes.
func (b *patternBuilder) isExact(i int) bool {
	for i > 0 && b.tokens[i].Tied {
		i--
	}
	return strings.HasSuffix(b.Text[:b.tokens[i].Start], "=")
}

// mayJoin is true of "cyber-attack", "wind farm" and "COP 30", but not of "the rapist" or "7-11".
func (b *patternBuilder) mayJoin(i int) bool {
	first, second := b.tokens[i], b.tokens[i+1]
	if second.Break || !mayJoinOrSplit(Slot{Form: second.Form, rule: b.ruleAt(i + 1)}) {
		return false
	}
	if isNumber(first.Form) || isNumber(second.Form) {
		return isNumber(first.Form) != isNumber(second.Form)
	}
	return second.Tied || !first.Minor && !second.Minor
}

// splitsOf gives a step for each place at which a text may part a word.
func (b *patternBuilder) splitsOf(whole Slot) (steps []Step) {
	word := whole.Written
	for at := range word {
		if at == 0 {
			continue
		}
		first, second := b.formOf(word[:at]), b.formOf(word[at:])
		if first == nil || second == nil || isDigit(word[at-1]) && isDigit(word[at]) {
			continue
		}
		head := Slot{Form: first, rule: b.ruleOf(first), joint: whole.joint}
		tail := Slot{Form: second, rule: b.ruleOf(second), joint: tied}
		areWords := whole.capitals() == 0 && !first.Minor && !second.Minor
		if mayHaveSpace(word, at) && (areWords || isDigit(word[at-1]) || isDigit(word[at])) {
			tail.joint = noBreak
		}
		if head.rule == inflected {
			head.rule = sameWord
		} else if isDigit(word[at]) {
			head.rule = asStyledName
		}
		steps = append(steps, Step{Slots: []Slot{head, tail}, Words: 1})
	}
	return steps
}

func mayHaveSpace(word string, at int) bool {
	return isDigit(word[at-1]) != isDigit(word[at]) || min(letters(word[:at]), letters(word[at:])) >= leastSpacedPart
}

// formOf is nil unless the text is one token.
func (b *patternBuilder) formOf(text string) *Form {
	tokens := b.appendTokens(nil, text, b.language, false)
	if len(tokens) != 1 {
		return nil
	}
	return tokens[0].Form
}
