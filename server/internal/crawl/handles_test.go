package crawl

import (
	"testing"

	"github.com/furrow/furrow/server/internal/crawl/engine"
)

func TestAHandleIsKeptOnlyWhileItIsInUseOrKnowsSomething(t *testing.T) {
	hs := handles{byName: map[string]*handle{}}
	for _, step := range []struct {
		name string
		do   func(*handle)
		kept bool
	}{
		{"nothing", func(*handle) {}, false},
		{"a running engine", func(h *handle) { h.engine.Store(&engine.Engine{}) }, true},
		{"none any more", func(h *handle) { h.engine.Store(nil) }, false},
		{"a fault", func(h *handle) { h.setOutage(&outage{}) }, true},
		{"the end of it", func(h *handle) { h.setOutage(nil) }, false},
	} {
		h := must(hs.lock("c"))
		step.do(h)
		hs.unlock(h)
		if kept := hs.find("c") != nil; kept != step.kept {
			t.Errorf("%s: kept is %v", step.name, kept)
		}
	}
	h := must(hs.beginPass("c"))
	hs.unlock(must(hs.lock("c")))
	if hs.find("c") != h {
		t.Error("it is gone between the turns of a pass")
	}
	if hs.endPass(h); hs.find("c") != nil {
		t.Error("it is kept after a pass")
	}
}
