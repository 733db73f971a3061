package body

import (
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/internal/extract/hint"
	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
)

// container is an element that holds prose directly.
type container struct {
	element int
	weight  float64
}

// takeProse finds the containers before end that hold the article, and then judges their blocks one by one.
func (f *finder) takeProse(end int) {
	trust := f.trust()
	homes := make([]int, len(f.Blocks))
	weights := map[int]float64{}
	var order []int
	for i := range end {
		homes[i] = f.ContainerOf(i)
		if weight := f.proseWeight(i) * trust[f.Blocks[i].Owner]; weight > 0 {
			if weights[homes[i]] == 0 {
				order = append(order, homes[i])
			}
			weights[homes[i]] += weight
		}
	}
	containers := make([]container, len(order))
	for i, element := range order {
		containers[i] = container{element, weights[element]}
	}
	group := f.bestGroup(containers)
	if len(group) == 0 {
		return
	}
	f.Root = group[0]
	for _, element := range group {
		f.Root = f.CommonAncestor(f.Root, element)
	}
	f.widenRoot(trust, end)
	style := f.bodyStyle(end)
	f.widenToStyle(style, trust, end)
	f.keepBlocks(end, group, func(block int) bool {
		_, found := slices.BinarySearch(group, homes[block])
		return found || style.class != "" && styleOf(f.Outline, block) == style
	})
	f.addOpening()
}

// groupKey is what containers have in common when one text is split over them.
type groupKey struct {
	tag            atom.Atom
	class          string
	depth, article int
}

func (f *finder) groupKeyOf(element int) groupKey {
	e := &f.Elements[element]
	k := groupKey{tag: f.Tag(element), class: e.Class, depth: e.Depth}
	for up := element; up != 0 && k.article == 0; up = f.Elements[up].Parent {
		if k.class == "" {
			k.class = f.Elements[up].Class
		}
		if f.Tag(up) == atom.Article && !f.isPartOfText(up) {
			k.article = up
		}
	}
	if k.class == "" && k.article == 0 { // containers without a class are alike only under one parent
		k.article = e.Parent
	}
	return k
}

// isPartOfText is true of an element directly in a box that is marked as one story's text.
func (f *finder) isPartOfText(element int) bool {
	around := &f.Elements[f.Elements[element].Parent]
	return around.Hints&hint.Body != 0 && !around.Blocks.Contains(f.HeadlineBlock)
}

// bestGroup gives the sorted indexes of the like containers that together hold the most prose.
func (f *finder) bestGroup(containers []container) []int {
	type group struct {
		members    []int
		sum, most  float64
		proseAhead float64
	}
	groups := map[groupKey]*group{}
	var all []*group
	ahead := 0.0
	for _, c := range containers {
		k := f.groupKeyOf(c.element)
		if groups[k] == nil {
			groups[k] = &group{proseAhead: ahead}
			all = append(all, groups[k])
		}
		weight := c.weight
		if f.Elements[c.element].Blocks.To <= f.HeadlineBlock {
			weight *= 0.3
		} else {
			ahead += weight
		}
		g := groups[k]
		g.members, g.sum, g.most = append(g.members, c.element), g.sum+weight, max(g.most, weight)
	}
	var best []int
	bestScore := 0.0
	for _, g := range all {
		score := 0.4*g.most + 0.6*g.sum
		if f.HeadlineBlock >= 0 { // an article starts soon after its headline
			score /= 1 + g.proseAhead/1000
		}
		if score > bestScore {
			best, bestScore = g.members, score
		}
	}
	slices.Sort(best)
	return best
}

// widenRoot moves the root outwards while that takes in much more prose that is about as trusted.
func (f *finder) widenRoot(trust []float64, end int) {
	least := trust[f.Root] * 0.6
	prose := func(blocks outline.Span) (total float64) {
		for i := max(blocks.From, f.HeadlineBlock); i < min(blocks.To, end); i++ {
			if b := &f.Blocks[i]; trust[b.Owner] >= least && b.Size > 80 {
				total += f.proseWeight(i)
			}
		}
		return total
	}
	have := prose(f.Elements[f.Root].Blocks)
	for up, steps := f.Root, 0; up != 0 && steps < 2 && f.Tag(up) != atom.Article && f.Tag(up) != atom.Main; {
		inner := f.Elements[up].Blocks
		up = f.Elements[up].Parent
		if f.Elements[up].Blocks == inner {
			continue
		}
		steps++
		total := prose(f.Elements[up].Blocks)
		if total > 1.35*have && (total-have > 300 || f.isStoryBox(up)) {
			f.Root, have, steps = up, total, 0
		}
	}
}

// isStoryBox is true of an element that is marked as holding one story and nothing else.
func (f *finder) isStoryBox(i int) bool {
	e := &f.Elements[i]
	if e.Blocks.Contains(f.HeadlineBlock) {
		return f.Tag(i) == atom.Article
	}
	return e.Hints&hint.Body != 0
}

// styleReach is how many boxes outwards paragraphs of the body's style are looked for.
const styleReach = 3

// paragraphStyle is how a template makes a paragraph: its tag and its class.
type paragraphStyle struct {
	tag   atom.Atom
	class string
}

func styleOf(doc *outline.Outline, block int) paragraphStyle {
	holder := &doc.Elements[doc.Blocks[block].Holder]
	return paragraphStyle{holder.Node.DataAtom, holder.Class}
}

// bodyStyle gives the style of most of the root's prose.
func (f *finder) bodyStyle(end int) (most paragraphStyle) {
	weights := map[paragraphStyle]float64{}
	blocks := f.Elements[f.Root].Blocks
	for i := blocks.From; i < min(blocks.To, end); i++ {
		if f.proseWeight(i) < textutil.MaxControl {
			continue
		}
		style := styleOf(f.Outline, i)
		weights[style] += f.proseWeight(i)
		if weights[style] > weights[most] {
			most = style
		}
	}
	return most
}

// widenToStyle moves the root outwards over more paragraphs in the body's style, such as those that stand before
// the box which a "Read more" button opens.
func (f *finder) widenToStyle(style paragraphStyle, trust []float64, end int) {
	if style.class == "" || f.HeadlineBlock < 0 {
		return
	}
	least := trust[f.Root] * 0.6
	for up, steps := f.Root, 0; up != 0 && steps < styleReach && f.Tag(up) != atom.Article && f.Tag(up) != atom.Main; {
		inner := f.Elements[up].Blocks
		up = f.Elements[up].Parent
		outer := f.Elements[up].Blocks
		if outer == inner {
			continue
		}
		steps++
		for i := max(outer.From, f.HeadlineBlock); i < min(outer.To, end); i++ {
			isOutsideProse := !inner.Contains(i) && f.proseWeight(i) > 80
			if isOutsideProse && trust[f.Blocks[i].Owner] >= least && styleOf(f.Outline, i) == style {
				f.Root = up
				break
			}
		}
	}
}
