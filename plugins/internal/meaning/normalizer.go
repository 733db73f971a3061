package meaning

import (
	"encoding/binary"
	"errors"
	"strings"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// normalizer spells a text as the model's were spelt in training: in NFKC, roughly, and without control characters.
// The rules come with the model, as a double-array trie in the format of darts-clone.
type normalizer struct {
	trie         []uint32
	replacements string // each ends in a zero byte, and the trie's values are where they start
}

// newNormalizer reads a table that holds the trie's length in bytes, the trie, and the replacements.
func newNormalizer(table []byte) (normalizer, error) {
	if len(table) < 4 || int64(binary.LittleEndian.Uint32(table)) > int64(len(table)-4) {
		return normalizer{}, errors.New("its table of characters is cut short")
	}
	trie := make([]uint32, binary.LittleEndian.Uint32(table)/4)
	length, err := binary.Decode(table[4:], binary.LittleEndian, trie)
	return normalizer{trie, string(table[4+length:])}, err
}

// normalize follows the reference, which replaces a grapheme of under six bytes as a whole, and others rune by rune.
func (n normalizer) normalize(text string) string {
	var out strings.Builder
	for all := graphemes.FromString(strings.ToValidUTF8(text, " ")); all.Next(); {
		grapheme := all.Value()
		if replacement, ok := n.replace(grapheme); ok && len(grapheme) < 6 {
			out.WriteString(replacement)
			continue
		}
		for _, char := range grapheme {
			replacement, _ := n.replace(string(char))
			out.WriteString(replacement)
		}
	}
	return out.String()
}

// replace returns the replacement of the shortest prefix that has one, or else the text itself.
func (n normalizer) replace(text string) (string, bool) {
	const labelBits, hasValueBit, valueBits = 1<<31 | 0xff, 1 << 8, 1<<31 - 1
	offset := func(node uint32) uint32 { return node >> 10 << (node & (1 << 9) >> 6) }
	at := offset(n.trie[0])
	for _, b := range []byte(text) {
		at ^= uint32(b)
		node := n.trie[at]
		if b == 0 || node&labelBits != uint32(b) {
			break
		}
		at ^= offset(node)
		if node&hasValueBit != 0 {
			replacement, _, _ := strings.Cut(n.replacements[n.trie[at]&valueBits:], "\x00")
			return replacement, true
		}
	}
	return text, false
}
