package admission

import (
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store"
)

func TestAGroupHasAKindOnceItsPagesAgree(t *testing.T) {
	const article, listing = furrowv1.PageKind_PAGE_KIND_ARTICLE, furrowv1.PageKind_PAGE_KIND_LISTING
	var kinds Kinds
	for n := range 5 {
		kinds.Record(at("/news/"+word(n)), article)
		kinds.Record(at("/tag/"+word(n)), listing)
		kinds.Record(at("/mixed/"+word(n)), article)
		kinds.Record(at("/"+word(n)), article)
	}
	kinds.Record(at("/mixed/list"), listing)
	kinds.Record(at("/few/one"), article)
	for ref, want := range map[string]furrowv1.PageKind{
		"/news/x": article, "/tag/x": listing, "/mixed/x": 0, "/few/x": 0, "/x": 0, "//b.test/news/x": 0,
	} {
		if got := kinds.likely(store.NewURL(at(ref), 1, 0)); got != want {
			t.Errorf("%s: got %v, want %v", ref, got, want)
		}
	}
}
