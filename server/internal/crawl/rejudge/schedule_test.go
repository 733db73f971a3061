package rejudge

import (
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func TestFitsGrowRare(t *testing.T) {
	const articles = 1_000_000
	for want, crawl := range map[int]*furrowv1.CrawlSettings{7: {}, 20: {Keywords: []string{"honey"}}} {
		fits, judged := 0, int64(0)
		for at := NextFit(crawl, 0); at <= articles; at = NextFit(crawl, at) {
			fits, judged = fits+1, judged+at
		}
		if fits != want || judged > 2*articles {
			t.Errorf("%v: %d fits, want %d, and %d verdicts", crawl, fits, want, judged)
		}
	}
}
