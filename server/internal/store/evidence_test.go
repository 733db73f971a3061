package store

import (
	"fmt"
	"path/filepath"
	"testing"

	"google.golang.org/protobuf/proto"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	"github.com/furrow/furrow/server/internal/weburl"
)

func TestEvidenceComesBackWholeAndItsSourceGoesWithItsLastURL(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "x.db"))
	sighting := func(parent string, n int) *pluginv1.Sighting {
		return &pluginv1.Sighting{Anchor: fmt.Sprint("Story ", n), ParentUrl: parent, ParentHeadline: "News", ParentRelevance: 0.5}
	}
	var urls []*URL
	for n, parent := range []string{"http://a.test/", "http://a.test/", "http://b.test/", ""} {
		u := NewURL(must(weburl.Parse(fmt.Sprint("http://a.test/", n))), 1, 0)
		u.Candidate.Sightings = []*pluginv1.Sighting{sighting(parent, n)}
		urls = append(urls, u)
	}
	sources := func() int {
		return must(first(collect(s.readers, scanValue[int], `SELECT count(*) FROM link_sources`)))
	}
	for round := range 2 {
		must(0, s.Update(func(tx *Tx) { tx.SaveURL(1, urls...) }))
		for i, want := range urls {
			got := must(s.Committed(1).URL(want.ID))
			if !proto.Equal(got.Candidate, want.Candidate) {
				t.Errorf("got %v, want %v", got.Candidate, want.Candidate)
			}
			got.Candidate.Sightings = append(got.Candidate.Sightings, sighting("http://c.test/", round))
			urls[i] = got
		}
	}
	for i, want := range []int{1, 0} {
		must(0, s.Update(func(tx *Tx) { tx.deleteURL(urls[i].ID) }))
		if got := sources(); got != want {
			t.Errorf("%d sources are left, want %d", got, want)
		}
	}
}
