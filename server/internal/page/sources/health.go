package sources

import (
	"cmp"
	"fmt"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
)

const (
	// A site is silent after silentGaps of its usual gaps between articles, and at least leastSilence
	// times max_revisit. While its usual gap is unknown, it takes firstSilence times max_revisit.
	silentGaps   = 10
	leastSilence = 3
	firstSilence = 14
	// A site has shrunk after shrunkRun articles in a row below shortShare of its usual length, which
	// takes leastTexts to know. After newNormal of them, that is its usual length.
	shortShare = 0.4
	shrunkRun  = 5
	leastTexts = 8
	newNormal  = 200
)

const (
	healthy = furrowv1.SourceHealth_SOURCE_HEALTH_HEALTHY
	failing = furrowv1.SourceHealth_SOURCE_HEALTH_FAILING
	silent  = furrowv1.SourceHealth_SOURCE_HEALTH_SILENT
	shrunk  = furrowv1.SourceHealth_SOURCE_HEALTH_SHRUNK
)

// NoteRequest takes in a request for one of a site's URLs.
func NoteRequest(site *store.Site, u *store.URL, result *job.Result, now time.Time) {
	site.Pages++
	site.VisitedAt = now
	if site.FirstVisitAt.IsZero() {
		site.FirstVisitAt = now
	}
	if result.Reason == reason.Download {
		site.Downloads++
	}
	wasRead := result.Page != nil || result.Unchanged()
	answered := wasRead || result.Reason == reason.Redirected
	// Firewalls often let feeds and front pages through, so only a story shows that the challenges have ended.
	isMended := site.FailingID == 0 || site.FailingID == u.ID || site.Challenged && result.Story != nil
	if wasRead && u.Depth() == 0 {
		site.ReadSeedID = u.ID
	}
	switch {
	case result.Reason == reason.BotChallenge && (site.Health != failing || site.Challenged):
		NoteFailure(site, u.ID, u.Location.String()+": "+result.Detail)
		site.Challenged, site.Health = true, failing
	case answered && site.Failure != "" && isMended:
		clearFailure(site)
	case site.ReadSeedID == u.ID && wasRead && site.Health == failing && !site.Challenged:
		site.Health = healthy // the dead page is still named
	}
}

func clearFailure(site *store.Site) {
	site.Failure, site.FailingID, site.Challenged = "", 0, false
	if site.Health == failing {
		site.Health = healthy
	}
}

// NoteFailure blames one page, or with no id the host. One page does not fail a site that has another seed to read.
func NoteFailure(site *store.Site, urlID int64, why string) {
	site.Failure = job.ClipNote(why)
	site.FailingID, site.Challenged = urlID, false
	if urlID == 0 || urlID == site.ReadSeedID {
		site.ReadSeedID = 0
	}
	if site.ReadSeedID == 0 {
		site.Health = failing
	}
}

// NoteRelevant takes in an article on the topic. A copy shows as well as an original that the site is alive.
func NoteRelevant(site *store.Site, fresh bool, now time.Time) {
	site.LastArticleAt = now
	if fresh {
		site.FreshArticles++
	}
	if site.Health == silent {
		site.Health = healthy
	}
}

// NoteLength takes in the length of an article on any topic. Only fresh ones show that a site has changed: a backfill
// goes through it section by section, and some sections are all briefs.
func NoteLength(site *store.Site, length int64, fresh bool) {
	isShort := site.Texts >= leastTexts && float64(length) < shortShare*float64(site.UsualLength)
	switch {
	case !fresh && site.ShortRun > 0:
	case fresh && isShort && site.ShortRun < newNormal:
		site.ShortRun++
	default:
		noteUsualLength(site, length)
	}
	switch {
	case site.Health == failing:
	case site.ShortRun >= shrunkRun:
		site.Health = shrunk
	case site.Health == shrunk:
		site.Health = healthy
	}
}

func noteUsualLength(site *store.Site, length int64) {
	if site.ShortRun == newNormal {
		site.Texts = 0
	}
	site.Texts++
	site.ShortRun = 0
	// One very long text must not make the ordinary ones look short.
	length = min(length, cmp.Or(2*site.UsualLength, length))
	site.UsualLength += (length - site.UsualLength) / min(site.Texts, 20)
}

// NoteQuiet takes in that one of a site's listings has been read and had nothing new.
func NoteQuiet(site *store.Site, now time.Time, maxRevisit time.Duration) {
	limit := firstSilence * maxRevisit.Seconds()
	if site.FreshArticles >= ProvenYield {
		usualGap := site.LastArticleAt.Sub(site.FirstVisitAt).Seconds() / float64(site.FreshArticles)
		limit = max(leastSilence*maxRevisit.Seconds(), silentGaps*usualGap)
	}
	if site.Health != failing && now.Sub(quietSince(site)).Seconds() > limit {
		site.Health = silent
	}
}

func quietSince(site *store.Site) time.Time {
	return cmp.Or(site.LastArticleAt, site.FirstVisitAt)
}

// healthInWords is empty for a healthy site, unless one of its seeds is dead.
func healthInWords(site *store.Site) string {
	switch site.Health {
	case silent:
		return "it answers, but has given no article since " + quietSince(site).UTC().Format("2006-01-02 15:04 MST")
	case shrunk:
		const words = "its latest articles are far shorter than its usual %d bytes: look for a paywall or a redesign"
		return fmt.Sprintf(words, site.UsualLength)
	default:
		return site.Failure
	}
}
