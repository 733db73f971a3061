package sources

import (
	"fmt"
	"maps"
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

func TestTheMostSpecificChoiceHoldsUnlessADomainAboveIsBlocked(t *testing.T) {
	site := &store.Site{Name: "state.test", Status: seeded}
	choose := func(host string, status furrowv1.SourceStatus) {
		Choice{weburl.URL{Scheme: "http", Host: host, Path: "/"}, status}.Apply(site, true)
	}
	choose("www.state.test", dropped)
	choose("a.state.test", pinned)
	choose("x.b.state.test", pinned)
	choose("www.b.state.test", blocked)
	choose("c.state.test", blocked)
	choose("c.state.test", candidate)
	for host, want := range map[string]furrowv1.SourceStatus{
		"state.test": dropped, "a.state.test": pinned, "news.a.state.test": pinned, "aa.state.test": dropped,
		"b.state.test": blocked, "x.b.state.test": blocked, "c.state.test": dropped,
	} {
		if got := site.StatusOf(host); got != want {
			t.Errorf("%s is %v, want %v", host, got, want)
		}
	}
}

func TestDroppingOrPinningNeverLiftsABlock(t *testing.T) {
	for _, host := range []string{"state.test", "news.state.test"} {
		site := &store.Site{Name: "state.test", Status: seeded}
		url := weburl.URL{Scheme: "http", Host: host, Path: "/"}
		for _, status := range []furrowv1.SourceStatus{blocked, dropped, pinned} {
			Choice{url, status}.Apply(site, true)
			if got := site.StatusOf(host); got != blocked {
				t.Errorf("%s is %v after %v", host, got, status)
			}
		}
		Choice{url, candidate}.Apply(site, true)
		if got := site.StatusOf(host); got != seeded {
			t.Errorf("%s is %v after a reset", host, got)
		}
	}
}

// newsletters gives a platform's seeds, of which the first half are to go.
func newsletters(count int) (gone []*store.URL, left []weburl.URL) {
	for i := range count {
		url := weburl.URL{Scheme: "http", Host: fmt.Sprintf("n%d.letters.test", i), Path: "/"}
		if i < count/2 {
			gone = append(gone, store.NewURL(url, 0, 0))
		} else {
			left = append(left, url)
		}
	}
	return gone, left
}

func TestAHostIsDroppedWithItsLastSeed(t *testing.T) {
	gone, left := newsletters(4)
	left = append(left, weburl.URL{Scheme: "https", Host: "more.n1.letters.test", Path: "/"})
	site := &store.Site{Name: "letters.test", Status: seeded, SiteStats: store.SiteStats{Home: "http://n0.letters.test"}}
	RemoveSeeds(site, gone, left)
	want := map[string]furrowv1.SourceStatus{"n0.letters.test": dropped}
	if !maps.Equal(site.Hosts, want) || site.Status != seeded || site.Home != "http://n2.letters.test" {
		t.Errorf("got %+v", site)
	}
}

func BenchmarkRemoveSeeds(b *testing.B) {
	for _, count := range []int{2000, 20_000} {
		gone, left := newsletters(count)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				RemoveSeeds(&store.Site{Name: "letters.test", Status: seeded}, gone, left)
			}
		})
	}
}
