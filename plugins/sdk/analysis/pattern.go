package analysis

import (
	"slices"
	"strings"
)

// Step is one way in which a text may write one or two typed words.
type Step struct {
	Slots []Slot
	// Words is how many typed words it stands for.
	Words int
}

// Pattern is something typed, read in one language. It is safe for concurrent use.
type Pattern struct {
	words []typedWord
	// part is set if it is one word, which may stand inside a longer one.
	part *Slot
}

type typedWord struct {
	Token
	steps []Step
	// splits is nil, or gives the steps that write it as two words. It is a function because they are rarely needed.
	splits func() []Step
}

// Words is how many tokens were typed. Without any, nothing matches.
func (p *Pattern) Words() int { return len(p.words) }

// Steps gives the ways in which a text may write the typed word at an index, starting with the typed spelling.
func (p *Pattern) Steps(word int) []Step {
	w := &p.words[word]
	steps := slices.Clip(w.steps)
	if w.splits != nil {
		steps = append(steps, w.splits()...)
	}
	if p.part != nil {
		steps = append(steps, Step{Slots: []Slot{*p.part}, Words: 1})
	}
	return steps
}

// Starts gives the slots that a match may begin with, apart from the first half of a word.
func (p *Pattern) Starts() (slots []Slot) {
	if len(p.words) > 0 {
		for _, step := range p.words[0].steps {
			slots = append(slots, step.Slots[0])
		}
	}
	if p.part != nil {
		slots = append(slots, *p.part)
	}
	return slots
}

// Split is a place at which a text may part a pattern's first word, with a hyphen or even a space.
type Split struct {
	Head, Tail   string
	MayHaveSpace bool
}

// Splits gives each of them.
func (p *Pattern) Splits() (splits []Split) {
	if len(p.words) == 0 || p.words[0].splits == nil {
		return nil
	}
	word := p.words[0].Word
	for at := range word {
		if at > 0 {
			splits = append(splits, Split{word[:at], word[at:], mayHaveSpace(word, at)})
		}
	}
	return splits
}

// LengthAt is how many tokens the pattern takes from the beginning of some, or zero if they do not begin with it.
func (p *Pattern) LengthAt(tokens []Token) int {
	if p.part != nil && len(tokens) > 0 && p.part.Accepts(tokens[0]) {
		return 1
	}
	return p.WholeLengthAt(tokens)
}

// WholeLengthAt is LengthAt, but does not look inside compounds.
func (p *Pattern) WholeLengthAt(tokens []Token) int {
	if len(p.words) == 0 {
		return 0
	}
	return max(lengthOf(p.words, tokens), 0)
}

// lengthOf is negative if the tokens do not begin with the words.
func lengthOf(words []typedWord, tokens []Token) int {
	if len(words) == 0 {
		return 0
	}
	if len(tokens) == 0 {
		return -1
	}
	w := &words[0]
	if w.splits != nil && len(tokens[0].Word) < len(w.Word) && strings.HasPrefix(w.Word, tokens[0].Word) {
		if length := lengthBy(w.splits(), words, tokens); length >= 0 {
			return length
		}
	}
	return lengthBy(w.steps, words, tokens)
}

// lengthBy follows only the first step of each shape that fits, so that a long phrase cannot take exponential time.
func lengthBy(steps []Step, words []typedWord, tokens []Token) int {
	failed := 0
	for i := range steps {
		step := &steps[i]
		taken := len(step.Slots)
		if step.Words == failed || taken > len(tokens) || !step.Slots[0].Accepts(tokens[0]) ||
			taken == 2 && !step.Slots[1].Accepts(tokens[1]) {
			continue
		}
		if rest := lengthOf(words[step.Words:], tokens[taken:]); rest >= 0 {
			return taken + rest
		}
		failed = step.Words
	}
	return -1
}

// IsIn reports whether the pattern stands anywhere in some tokens.
func (p *Pattern) IsIn(tokens []Token) bool {
	for i := range tokens {
		if p.LengthAt(tokens[i:]) > 0 {
			return true
		}
	}
	return false
}
