package rejudge

const (
	// firstFit is the number of articles at which a crawl's topic is first fitted.
	firstFit = 24
	// It is fitted again whenever they have grown by a half, so all fits together judge each article about three times.
	growthDivisor = 2
	// The fit at the end of a run is left out if they have grown by less than a fiftieth since the last such.
	endDivisor = 50
)

// NextFit is the number of articles at which the next fit is due, after one that had so many.
func NextFit(fitted int64) int64 {
	return max(firstFit, fitted+fitted/growthDivisor)
}

// NextEndFit is the least number of articles for a fit at the end of a run, after such a one that had so many.
func NextEndFit(fitted int64) int64 {
	return max(firstFit, fitted+1+fitted/endDivisor)
}
