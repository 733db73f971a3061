package extract

import "slices"

// takeShortPost makes the body of all the lines of a post's box, where weighing prose has found too little to go by:
// the box has many links to other sites, or so few words that the template's own outweigh them.
func (p *page) takeShortPost(end int) {
	if p.headlineBlock < 0 || p.bodySize() >= leastStory {
		return
	}
	from := p.blocks[p.headlineBlock].holder
	isTextBox := func(e element) bool { return e.hints&hintBody != 0 && e.blocks.size() > 0 }
	box := slices.IndexFunc(p.elements[from:], isTextBox)
	if box < 0 || p.elements[from+box].blocks.from > p.headlineBlock+titleReach {
		return
	}
	blocks := p.elements[from+box].blocks
	var lines []int
	away, linked := 0, 0
	for i := max(blocks.from, p.headlineBlock+1); i < min(blocks.to, end); i++ {
		if p.hintsAround(p.blocks[i].owner, p.headlineBlock)&(notBody|hintLocked) == 0 {
			lines = append(lines, i)
			away += weigh(1, p.blocks[i].linked > 25 && p.linksAway(i))
			linked += p.blocks[i].linked
		}
	}
	isOutweighed := len(lines) > 0 && linked == 0 && !slices.ContainsFunc(p.body, blocks.contains)
	if away >= 3 || isOutweighed && p.templateTypes() == typePost {
		p.root, p.body = from+box, lines
	}
}
