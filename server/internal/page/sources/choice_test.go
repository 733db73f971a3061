package sources

import (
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
