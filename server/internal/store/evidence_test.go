package store

import (
	"cmp"
	"fmt"
	"path/filepath"
	"testing"

	"google.golang.org/protobuf/proto"
	"pgregory.net/rapid"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

func countRows(s *Store, table string) int {
	return must(first(collect(s.readers, scanValue[int], `SELECT count(*) FROM `+table)))
}

// sightOn has a page link to some URLs, and notes the evidence that each should then have.
func sightOn(s *Store, page int, targets []int, want map[weburl.URL]*pluginv1.Candidate) {
	urlOf := func(url string) *URL {
		parsed := must(weburl.Parse(url))
		return cmp.Or(must(s.Committed(1).FindURL(parsed)), NewURL(parsed, 1, 0))
	}
	change := &Change{Page: &PageChange{URL: urlOf(fmt.Sprint("http://pages.test/", page))}}
	for _, target := range targets {
		u := urlOf(fmt.Sprintf("http://host%d.test/%d", target%3, target))
		u.Candidate.Sightings = append(u.Candidate.Sightings, &pluginv1.Sighting{
			Anchor:          fmt.Sprint("Story ", target),
			ParentUrl:       change.Page.Candidate.GetUrl(),
			ParentHeadline:  fmt.Sprint("Page ", page),
			ParentRelevance: float64(len(targets)) / 10,
		})
		change.URLs = append(change.URLs, u)
		want[u.Location] = proto.CloneOf(u.Candidate)
	}
	must(0, s.Update(func(tx *Tx) { tx.Apply(1, change) }))
	must(0, s.SpillLog(s.Now()))
}

func TestEvidenceComesBackWholeAndWhatURLsShareGoesWithTheLast(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "x.db"))
	rapid.Check(t, func(t *rapid.T) {
		want := map[weburl.URL]*pluginv1.Candidate{}
		for range rapid.IntRange(1, 10).Draw(t, "pages") {
			targets := rapid.SliceOfDistinct(rapid.IntRange(0, 11), rapid.ID).Draw(t, "targets")
			sightOn(s, rapid.IntRange(0, 4).Draw(t, "page"), targets, want)
		}
		ids := must(collect(s.readers, scanValue[int64], `SELECT id FROM urls`))
		for _, id := range rapid.Permutation(ids).Draw(t, "order of removal") {
			got := must(s.Committed(1).URL(id))
			if got.Location.Host != "pages.test" && !proto.Equal(got.Candidate, want[got.Location]) {
				t.Errorf("got %v, want %v", got.Candidate, want[got.Location])
			}
			must(0, s.Update(func(tx *Tx) { tx.deleteURL(id) }))
		}
		if sources, origins := countRows(s, "link_sources"), countRows(s, "origins"); sources+origins > 0 {
			t.Errorf("%d sources and %d origins are left", sources, origins)
		}
	})
}

func TestAPagesFieldsAreStoredOnceForAllItsLinks(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "x.db"))
	for page := range sharedSightings {
		sightOn(s, page, []int{1, 2, 3}, map[weburl.URL]*pluginv1.Candidate{})
	}
	if sources, own := countRows(s, "link_sources"), countRows(s, "urls WHERE instr(evidence, 'Page')"); sources != 3 || own != 0 {
		t.Errorf("there are %d sources, and %d URLs have a page's headline", sources, own)
	}
}
