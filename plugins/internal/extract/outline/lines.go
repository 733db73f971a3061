package outline

import (
	"unicode/utf8"

	"github.com/furrow/furrow/plugins/internal/extract/textutil"
)

// MaxBlocks bounds the lines of text, since one node of preformatted text may hold any number.
const MaxBlocks = 100_000

func (w *walker) space() {
	w.spaced = true
}

// addText appends text to the open block, with its white space collapsed.
func (w *walker) addText(text string, in *inherited) {
	before := w.open.Size
	for i := 0; i < len(text); {
		r, width := rune(text[i]), 1
		if r >= utf8.RuneSelf {
			r, width = utf8.DecodeRuneInString(text[i:])
		}
		switch {
		case r == '\n' && in.kind == Preformatted && len(w.Blocks) <= MaxBlocks:
			w.endBlock()
			before = 0
		case isBlank(r):
			w.space()
			for i+width < len(text) && (text[i+width] == ' ' || text[i+width] == '\t') { // indentation
				width++
			}
		case textutil.IsInvisible(r):
		default:
			if w.open.Size == 0 {
				w.open = Block{Kind: in.kind, Holder: in.holder, Owner: in.element, Quoted: in.quoted}
				w.open.Text.From = len(w.buffer)
			} else if w.spaced || w.cellsEnded > 0 {
				w.buffer = append(w.buffer, ' ')
				w.open.Size++
			}
			for ; w.cellsEnded > 0; w.cellsEnded-- {
				w.buffer = append(w.buffer, CellSeparator[1:]...)
			}
			if r < 0x7F {
				width = plainRun(text[i:])
			}
			w.buffer = append(w.buffer, text[i:i+width]...)
			w.spaced, w.lastOwner = false, in.element
			if w.open.Size++; r < 0x7F || r >= 0x3000 { // an ideograph says about as much as three letters
				w.open.Size += width - 1
			}
		}
		i += width
	}
	if in.link >= 0 {
		w.open.Linked += w.open.Size - before
	}
}

// plainRun measures the visible ASCII that a text starts with, across single spaces.
func plainRun(text string) (size int) {
	for i := range len(text) {
		if c := text[i]; c > ' ' && c < 0x7F {
			size = i + 1
		} else if c != ' ' || i > size {
			break
		}
	}
	return size
}

func (w *walker) endBlock() {
	if w.spaced, w.cellsEnded = false, 0; w.open.Size == 0 {
		return
	}
	w.open.Text.To, w.open.Owner = len(w.buffer), w.CommonAncestor(w.open.Owner, w.lastOwner)
	w.Blocks, w.open = append(w.Blocks, w.open), Block{}
	w.buffer = append(w.buffer, '\n')
}

// isBlank is true of white space and control characters.
func isBlank(r rune) bool {
	return r <= ' ' || r >= 0x7F && r <= 0xA0 || r >= 0x2000 && r <= 0x200A || r == 0x202F || r == 0x2028 || r == 0x3000
}
