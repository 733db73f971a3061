package search

import (
	"maps"
	"slices"
)

const (
	// A stem is first looked for in so many segments, spread over the index.
	sampledSegments = 7
	// If most of them have it on this many pages, it is common, and its frequency is estimated from the middle one.
	// A burst in the news fills few segments, so the words of a story are still counted exactly.
	leastForEstimate = 3
	// Of a form that is on this many pages of a segment, the stem's other forms are not counted there.
	dominantForm = SegmentSize / 32
)

// Frequencies says how many pages have each stem.
func (f *Finder) Frequencies(stems []string) (map[string]int, error) {
	all := slices.Sorted(maps.Keys(f.segments))
	var sample []int64
	if len(all) > 2*sampledSegments {
		for i := range sampledSegments {
			sample = append(sample, all[(2*i+1)*len(all)/(2*sampledSegments)])
		}
	}
	having := map[string]int{}
	for _, stem := range stems {
		counts, err := f.countIn(sample, stem)
		if err != nil {
			return nil, err
		}
		if slices.Sort(counts); len(counts) > 0 && counts[len(counts)/2] >= leastForEstimate {
			having[stem] = min(counts[len(counts)/2]*len(all), f.pages)
			continue
		}
		counts, err = f.countIn(all, stem)
		if err != nil {
			return nil, err
		}
		for _, count := range counts {
			having[stem] += count
		}
	}
	return having, nil
}

// countIn gives, for each of some segments in ascending order, how many of its pages have a stem.
func (f *Finder) countIn(segments []int64, stem string) ([]int, error) {
	if len(segments) == 0 {
		return nil, nil
	}
	lists, err := f.index.ListsIn(segments, stem+afterStem)
	if err != nil {
		return nil, err
	}
	counts, seen := make([]int, len(segments)), map[int64]bool{}
	place := func(list StoredList) int {
		i, _ := slices.BinarySearch(segments, list.Segment)
		return i
	}
	slices.SortFunc(lists, func(a, b StoredList) int { return b.Entries - a.Entries })
	for _, list := range lists {
		count := &counts[place(list)]
		if max(*count, list.Entries) >= dominantForm {
			*count = max(*count, list.Entries)
			continue
		}
		err := list.Each(list.Segment, func(p Posting) {
			if !seen[p.Entry] {
				seen[p.Entry] = true
				*count++
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return counts, nil
}
