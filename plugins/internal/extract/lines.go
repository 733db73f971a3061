package extract

import "unicode/utf8"

func (w *walker) space() {
	w.spaced = true
}

// addText appends text to the open block, with its white space collapsed.
func (w *walker) addText(text string, in *setting) {
	before := w.open.size
	for i := 0; i < len(text); {
		r, width := rune(text[i]), 1
		if r >= utf8.RuneSelf {
			r, width = utf8.DecodeRuneInString(text[i:])
		}
		switch {
		case r == '\n' && in.kind == preformatted && len(w.blocks) <= maxBlocks:
			w.endBlock()
			before = 0
		case isBlank(r):
			w.space()
		case isInvisible(r):
		default:
			if w.open.size == 0 {
				w.open = block{kind: in.kind, holder: in.holder, owner: in.element, quoted: in.quoted}
				w.open.text.from = len(w.buffer)
			} else if w.spaced || w.cellsEnded > 0 {
				w.buffer = append(w.buffer, ' ')
				w.open.size++
			}
			for ; w.cellsEnded > 0; w.cellsEnded-- {
				w.buffer = append(w.buffer, cellSeparator[1:]...)
			}
			if r < 0x7F {
				width = plainRun(text[i:])
			}
			w.buffer = append(w.buffer, text[i:i+width]...)
			w.spaced, w.lastOwner = false, in.element
			if w.open.size++; r < 0x7F || r >= 0x3000 { // an ideograph says about as much as three letters
				w.open.size += width - 1
			}
		}
		i += width
	}
	if in.link >= 0 {
		w.open.linked += w.open.size - before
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
	if w.spaced, w.cellsEnded = false, 0; w.open.size == 0 {
		return
	}
	w.open.text.to, w.open.owner = len(w.buffer), w.commonAncestor(w.open.owner, w.lastOwner)
	w.blocks, w.open = append(w.blocks, w.open), block{}
	w.buffer = append(w.buffer, '\n')
}

// isBlank is true of white space and control characters.
func isBlank(r rune) bool {
	return r <= ' ' || r >= 0x7F && r <= 0xA0 || r >= 0x2000 && r <= 0x200A || r == 0x202F || r == 0x2028 || r == 0x3000
}
