package analysis

import (
	"slices"
	"sync"
)

// maxKept is how many tokens' memory outlives a Reset, so that one huge text does not hold its memory for good.
const maxKept = 1 << 14

// Buffer uses the memory of tokens again, since they take eight times as much as their text.
// It is not safe for concurrent use. Its zero value is ready.
type Buffer struct {
	tokens []Token
}

// Tokens gives a text's tokens, which are good until the next Reset.
func (b *Buffer) Tokens(analyzer *Analyzer, text, language string) []Token {
	before := len(b.tokens)
	b.tokens = analyzer.appendTokens(b.tokens, text, analyzer.load(language), isShouted(text))
	return slices.Clip(b.tokens[before:])
}

// Reset takes back all the tokens that were given out.
func (b *Buffer) Reset() {
	b.tokens = b.tokens[:0]
	if cap(b.tokens) > maxKept {
		b.tokens = nil
	}
}

// BufferPool lends buffers to concurrent calls. Its zero value is ready.
type BufferPool struct {
	free sync.Pool
}

// Get gives an empty buffer.
func (p *BufferPool) Get() *Buffer {
	if buffer, ok := p.free.Get().(*Buffer); ok {
		return buffer
	}
	return &Buffer{}
}

// Put takes a buffer back, with its tokens.
func (p *BufferPool) Put(buffer *Buffer) {
	buffer.Reset()
	p.free.Put(buffer)
}
