package report

import (
	"cmp"
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
)

const (
	cloudWidth, cloudHeight = 960.0, 440.0
	cloudWords              = 120
	leastFont, mostFont     = 13.0, 72.0
	// ascent is the share of a word's box that lies above its baseline.
	ascent  = 0.78
	wordGap = 3.0
	// filled is the share of the picture that the words' boxes are scaled to take.
	filled = 0.6
)

// word is a word with the box that it is drawn in.
type word struct {
	text              string
	count             int
	size, width, x, y float64
}

func (w *word) overlaps(other *word) bool {
	across := w.x < other.x+other.width+2*wordGap && other.x < w.x+w.width+2*wordGap
	down := w.y < other.y+other.size+wordGap && other.y < w.y+w.size+wordGap
	return across && down
}

// layOut places the commonest words, the largest first, each at the first free place on a spiral from the middle.
func layOut(counts map[string]int) (placed []*word) {
	var words []*word
	for text, count := range counts {
		words = append(words, &word{text: text, count: count})
	}
	slices.SortFunc(words, func(a, b *word) int { return cmp.Or(b.count-a.count, strings.Compare(a.text, b.text)) })
	words = words[:min(len(words), cloudWords)]
	area := 0.0
	for _, w := range words {
		least, most := float64(words[len(words)-1].count), float64(words[0].count)
		w.size = leastFont + (mostFont-leastFont)*math.Pow((float64(w.count)-least+0.1)/(most-least+0.1), 0.75)
		area += (widthOf(w.text)*w.size + 2*wordGap) * (w.size + wordGap)
	}
	scale := min(math.Sqrt(filled*cloudWidth*cloudHeight/area), 1.3)
	for _, w := range words {
		w.size = math.Round(min(w.size*scale, 0.9*cloudWidth/widthOf(w.text)))
		w.width = math.Ceil(widthOf(w.text) * w.size)
		if w.place(placed) {
			placed = append(placed, w)
		}
	}
	return placed
}

func (w *word) place(placed []*word) bool {
	for angle := 0.0; angle < cloudHeight*0.75; angle += min(0.3, 5/(angle+1)) {
		w.x = math.Round((cloudWidth-w.width)/2 + angle*math.Cos(angle)*cloudWidth/cloudHeight)
		w.y = math.Round((cloudHeight-w.size)/2 + angle*math.Sin(angle))
		isInside := w.x >= 0 && w.y >= 0 && w.x+w.width <= cloudWidth && w.y+w.size <= cloudHeight
		if isInside && !slices.ContainsFunc(placed, w.overlaps) {
			return true
		}
	}
	return false
}

// widthOf estimates a text's width in ems.
// The SVG then has it drawn at just that width, in whatever font the reader has.
func widthOf(text string) (ems float64) {
	for _, r := range text {
		switch {
		case strings.ContainsRune("ijl", r):
			ems += 0.25
		case strings.ContainsRune("ftr", r):
			ems += 0.33
		case strings.ContainsRune("mw", r):
			ems += 0.8
		case r >= 0x2E80:
			ems++
		default:
			ems += 0.55
		}
	}
	return ems
}

// drawCloud gives an SVG document.
func drawCloud(counts map[string]int) string {
	// Each colour is legible on both white and black.
	colours := [...]string{"#2f7d4f", "#b0651f", "#3d7a99", "#7a8433", "#a3544a"}
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %v %v" role="img" `+
		`font-family="Helvetica, Arial, sans-serif">`, cloudWidth, cloudHeight)
	svg.WriteString("<title>The commonest words of the articles</title>\n")
	if len(counts) == 0 {
		svg.WriteString(`<text x="50%" y="50%" text-anchor="middle" font-size="32" fill="#767676">No words yet</text>`)
	}
	for i, w := range layOut(counts) {
		fmt.Fprintf(&svg, `<text x="%v" y="%.1f" font-size="%v" textLength="%v" lengthAdjust="spacingAndGlyphs" `+
			`fill="%s"><title>%d</title>%s</text>`+"\n",
			w.x, w.y+ascent*w.size, w.size, w.width, colours[i%len(colours)], w.count, html.EscapeString(w.text))
	}
	return svg.String() + "</svg>\n"
}
