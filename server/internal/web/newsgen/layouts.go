package newsgen

import (
	"iter"
	"math/rand/v2"
	"slices"
)

// TemplatesPerSite is how many templates Layouts gives a site. They are numbered site by site.
const TemplatesPerSite = 4

// Layouts yields the template and the tag paths of each of some pages. A site's templates share its header
// and footer, which are about half of a page. A page has some of its template's optional boxes, loses a
// path now and then, and has a few of its own.
func Layouts(seed uint64, sites, pages int) iter.Seq2[int, []uint32] {
	return func(yield func(int, []uint32) bool) {
		random := rand.New(rand.NewPCG(seed, 3))
		draw := func(least, most int) []uint32 {
			paths := make([]uint32, least+random.IntN(most-least+1))
			for i := range paths {
				paths[i] = random.Uint32()
			}
			return paths
		}
		type template struct {
			always []uint32
			boxes  [6][]uint32
		}
		everywhere, templates := draw(10, 10), []template{}
		for range sites {
			frame := draw(40, 90)
			for range TemplatesPerSite {
				t := template{always: slices.Concat(everywhere, frame, draw(30, 80))}
				for i := range t.boxes {
					t.boxes[i] = draw(2, 7)
				}
				templates = append(templates, t)
			}
		}
		for range pages {
			number := random.IntN(sites) * TemplatesPerSite
			number += max(0, random.IntN(2*TemplatesPerSite)-TemplatesPerSite) // most are articles
			paths := slices.Concat(templates[number].always, draw(0, 5))
			for _, box := range templates[number].boxes {
				if random.IntN(2) == 0 {
					paths = append(paths, box...)
				}
			}
			if !yield(number, slices.DeleteFunc(paths, func(uint32) bool { return random.IntN(50) == 0 })) {
				return
			}
		}
	}
}

// PairwiseF1 judges clusters by the pairs that they put together. Each cluster
// lists the planted groups of its members, and planted lists that of every item.
func PairwiseF1(clusters [][]int, planted []int) float64 {
	samePairs := func(groups []int) (pairs int) {
		seen := map[int]int{}
		for _, group := range groups {
			pairs += seen[group]
			seen[group]++
		}
		return pairs
	}
	right, found := 0, 0
	for _, cluster := range clusters {
		right, found = right+samePairs(cluster), found+len(cluster)*(len(cluster)-1)/2
	}
	return 2 * float64(right) / float64(found+samePairs(planted))
}
