package cluster

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/furrow/furrow/server/internal/web/newsgen"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func plantTemplates(seed uint64, sites, pages int) (sets []Set, truth []int) {
	for template, paths := range newsgen.Layouts(seed, sites, pages) {
		sets, truth = append(sets, LayoutSet(Layout(paths))), append(truth, template)
	}
	return sets, truth
}

func defaultCut(ctx context.Context, sets []Set) []Group {
	tree := must(Grow(ctx, sets))
	return tree.Cut(Shortest(must(tree.Levels(ctx))))
}

func pairwiseF1(groups []Group, truth []int) float64 {
	var found [][]int
	for _, group := range groups {
		var planted []int
		for _, member := range group.Members {
			planted = append(planted, truth[member])
		}
		found = append(found, planted)
	}
	return newsgen.PairwiseF1(found, truth)
}

func TestDefaultCutFindsPlantedTemplates(t *testing.T) {
	for _, size := range []struct{ sites, pages int }{{1, 30}, {1, 3000}, {5, 300}, {30, 3000}} {
		for seed := range uint64(3) {
			sets, truth := plantTemplates(seed, size.sites, size.pages)
			f1 := pairwiseF1(defaultCut(t.Context(), sets), truth)
			if t.Logf("%+v, seed %d: F1 %.3f", size, seed, f1); f1 < 0.9 {
				t.Fail()
			}
		}
	}
}

func span(from, to uint32) (set Set) {
	for feature := from; feature < to; feature++ {
		set = append(set, feature)
	}
	return set
}

func TestSignaturesEstimateJaccard(t *testing.T) {
	for shift := uint32(0); shift <= 100; shift += 10 {
		a, b := sign(span(0, 100)), sign(span(shift, shift+100))
		if got, want := float64(a.agreement(&b))/hashes, float64(100-shift)/float64(100+shift); math.Abs(got-want) > 0.1 { // three standard deviations
			t.Errorf("got %.2f, want %.2f", got, want)
		}
	}
}

func TestGroupsJoinAtTheMeanSimilarityOfTheirMembers(t *testing.T) {
	// The last set has 0.43 with the first and 0.18 with the second, which have 0.54 with each other.
	tree := must(Grow(t.Context(), []Set{span(40, 140), span(70, 170), span(0, 100)}))
	if got := tree.Cut(0)[0].Similarity; math.Abs(got-0.305) > 0.06 {
		t.Errorf("joined at %.2f", got)
	}
}

func TestEveryCutIsAPartitionThatRefinesTheLowerOnes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var sets []Set
		for _, set := range rapid.SliceOf(rapid.SliceOfDistinct(rapid.Uint32Range(0, 12), rapid.ID)).Draw(t, "sets") {
			sets = append(sets, set)
		}
		tree, above := must(Grow(t.Context(), sets)), []Group{}
		for _, level := range must(tree.Levels(t.Context())) {
			groups, home := tree.Cut(Jaccard(Dice(level.Similarity))), map[int32]int{}
			for i, group := range groups {
				for _, member := range group.Members {
					home[member] = i
				}
			}
			if len(home) != len(sets) || len(groups) != level.Groups || math.IsNaN(level.Bits) || level.Bits < 0 {
				t.Fatalf("%+v has groups %v", level, groups)
			}
			for _, group := range above {
				if slices.ContainsFunc(group.Members, func(m int32) bool { return home[m] != home[group.Members[0]] }) {
					t.Fatalf("%v is split at %+v", group, level)
				}
			}
			above = groups
		}
	})
}

func TestLabelNamesWhatTheMembersShare(t *testing.T) {
	corpus := &Corpus{}
	corpus.Add("Locusts reach Turkana. Officials said the locusts crossed 40 farms in Turkana.", "en")
	corpus.Add("Turkana fights a locust swarm. The swarm has stripped 40 fields, officials said.", "en")
	corpus.Add("Milk prices fall. Officials said that dairies pay less.", "en")
	if got := fmt.Sprint(slices.Sorted(slices.Values(corpus.Label([]int32{0, 1})[:2]))); got != "[locust turkana]" {
		t.Errorf("label starts with %s", got)
	}
}

func TestLayoutIgnoresOrderAndIsSmall(t *testing.T) {
	paths := span(0, 5000)
	signature := Layout(paths)
	slices.Reverse(paths)
	if !slices.Equal(signature, Layout(append(paths, paths...))) || len(signature) != 256 || len(Layout(nil)) != 0 {
		t.Errorf("signature of %d bytes", len(signature))
	}
}

func TestGrowStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Grow(ctx, []Set{{1}, {1}}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkTemplates(b *testing.B) {
	for _, sites := range []int{1, 200} {
		b.Run(fmt.Sprint("sites=", sites), func(b *testing.B) {
			sets, truth := plantTemplates(1, sites, 50_000)
			for b.Loop() {
				b.ReportMetric(pairwiseF1(defaultCut(b.Context(), sets), truth), "F1")
			}
		})
	}
}

func BenchmarkLayout(b *testing.B) {
	paths := span(0, 300)
	for b.Loop() {
		Layout(paths)
	}
}
