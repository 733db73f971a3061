package extract

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// bareArticle gives the article element of a document that is one such element under its own title and nothing else,
// as a feed's entry is. It gives 0 for any other document.
func (p *page) bareArticle() int {
	if len(p.blocks) == 0 || p.bodyClass != "" || p.meta.tag("viewport") != "" {
		return 0
	}
	for i := 1; i+1 < len(p.elements) && p.elements[i].text.from == 0; i++ {
		article, title := &p.elements[i], &p.elements[i+1]
		if p.tag(i) != atom.Article || p.tag(article.parent) != atom.Body {
			continue
		}
		isTitled := p.tag(i+1) == atom.H1 && title.links.size() == 0 && title.text.size() <= maxValueBytes &&
			tidy(p.textOf(title.text)) == p.title
		if isTitled && article.blocks.size() == len(p.blocks) {
			return i
		}
		break
	}
	return 0
}

// takeBareArticle makes the body of a bare article, and reports whether the document is one.
// With no template around the text, only what is marked as no part of it stays out.
func (p *page) takeBareArticle() bool {
	p.root = p.bareArticle()
	if p.root == 0 {
		return false
	}
	title := p.elements[p.root+1].blocks
	if p.chosen.headline == "" {
		p.headline, p.headlineBlock = strings.Join(strings.Fields(p.textOf(p.elements[p.root+1].text)), " "), title.to-1
	}
	foreign := make([]bool, len(p.elements))
	for i := p.root + 1; i < len(p.elements); i++ {
		e := &p.elements[i]
		isMarked := e.hints&(hintClutter|hintCaption|hintHidden) != 0 && p.proseIn(e.blocks) < leastProseBox
		foreign[i] = foreign[e.parent] || isMarked
	}
	for i := title.to; i < len(p.blocks); i++ {
		if !foreign[p.blocks[i].owner] && p.blockText(i) != p.headline {
			p.body = append(p.body, i)
		}
	}
	p.isBare = true
	return true
}
