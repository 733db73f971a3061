package rejudge

import (
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/settings"
)

const (
	// firstFit is the number of articles at which a crawl's topic is first fitted.
	firstFit = 24
	// It is fitted again whenever they have grown by a half, and once they fill its sample, whenever they have doubled.
	// A built-in topic has less to learn, and waits until they have grown builtInGrowth times.
	builtInGrowth = 5
	// The fit at the end of a run is left out if they have grown by less than a fiftieth since the last such.
	endDivisor = 50
)

// NextFit is the number of articles at which the next fit is due, after one that had so many.
func NextFit(crawl *furrowv1.CrawlSettings, fitted int64) int64 {
	switch {
	case settings.Topic(crawl).GetBuiltin() != "":
		return max(firstFit, builtInGrowth*fitted)
	case fitted >= sampleArticles:
		return 2 * fitted
	default:
		return max(firstFit, halfAgain(fitted))
	}
}

func halfAgain(articles int64) int64 { return articles + articles/2 }

// NextEndFit is the least number of articles for a fit at the end of a run, after such a one that had so many.
func NextEndFit(fitted int64) int64 {
	return max(firstFit, fitted+1+fitted/endDivisor)
}
