package search

import (
	"maps"
	"testing"
)

// countedIndex has forms of stems on the first few pages of each segment.
type countedIndex struct {
	Index
	// pages gives, for each form, on how many pages of a segment it is.
	pages map[string]func(segment int64) []int
}

func (x countedIndex) ListsIn(segments []int64, prefix string) (lists []StoredList, _ error) {
	for _, segment := range segments {
		for _, pages := range x.pages[prefix](segment) {
			list := StoredList{Segment: segment}
			for place := range pages {
				list.Add(Posting{Entry: int64(place), Positions: []uint32{1}})
			}
			lists = append(lists, list)
		}
	}
	return lists, nil
}

func TestACommonStemIsEstimatedAndARareOrSuddenOneIsCounted(t *testing.T) {
	const segments = 70
	only := func(wanted int64, pages ...int) func(int64) []int {
		return func(segment int64) []int { return map[int64][]int{wanted: pages}[segment] }
	}
	f := &Finder{segments: map[int64]*segment{}, pages: segments * SegmentSize, index: countedIndex{
		pages: map[string]func(int64) []int{
			"common" + afterStem: func(segment int64) []int { return []int{100 + int(segment%2)} },
			"rare" + afterStem:   only(8, 1, 2),
			"sudden" + afterStem: only(35, 900),
		},
	}}
	for number := range int64(segments) {
		f.segments[number] = &segment{}
	}
	got, err := f.Frequencies([]string{"common", "rare", "sudden"})
	if want := map[string]int{"common": 101 * segments, "rare": 2, "sudden": 900}; err != nil || !maps.Equal(got, want) {
		t.Errorf("got %v and %v, want %v", got, err, want)
	}
}
