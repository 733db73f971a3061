package admission

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"time"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// urlDateSlack allows for time zones, and for a story that got its URL a little before it was published.
const urlDateSlack = 3 * 24 * time.Hour

// backCatalogueAge is the age from which an entry of a sitemap goes last. Its date is only a guess at its worth, since
// sitemaps often give a section's front page the day on which it was set up.
const backCatalogueAge = 365 * 24 * time.Hour

// dateInPath needs a month, since a number alone may be anything.
var dateInPath = regexp.MustCompile(`/((?:19|20)\d\d)` +
	`(?:/(0[1-9]|1[0-2])(?:/([0-3]\d))?(?:/|$)|-(0[1-9]|1[0-2])-([0-3]\d)\b)`)

// Since is zero if the crawl takes articles of any age.
func (r *Rules) Since() time.Time {
	if since := r.settings.GetSince(); since != nil {
		return since.AsTime()
	}
	return time.Time{}
}

// Age refuses an article that was published before the crawl's since.
func (r *Rules) Age(published time.Time) Refusal {
	if !published.IsZero() && published.Before(r.Since()) {
		return Refusal{reason.TooOld, "dated " + published.Format(time.DateOnly)}
	}
	return Refusal{}
}

// entryAge refuses a URL that is known only from entries of feeds and sitemaps that are too old for the settings.
func (r *Rules) entryAge(sightings []*pluginv1.Sighting) Refusal {
	date, inFeed := latestEntry(sightings)
	limit := r.settings.GetMaxSitemapAge().AsDuration()
	if !date.IsZero() && !inFeed && limit > 0 && r.now().Sub(date) > limit {
		return Refusal{reason.TooOld, "its sitemap dates it " + date.Format(time.DateOnly) + " (max_sitemap_age)"}
	}
	return r.Age(date)
}

// IsBackCatalogue is true of a URL that is known only from old entries of sitemaps.
func (r *Rules) IsBackCatalogue(u *store.URL) bool {
	date, inFeed := latestEntry(u.Candidate.GetSightings())
	return !date.IsZero() && !inFeed && r.now().Sub(date) > backCatalogueAge
}

// OnlyEntries is true of a URL to which no page links, as far as is known.
func OnlyEntries(u *store.URL) bool {
	isLink := func(s *pluginv1.Sighting) bool { return !isEntry(s) }
	return !slices.ContainsFunc(u.Candidate.GetSightings(), isLink)
}

// latestEntry gives the zero time unless every sighting is a dated entry of a feed or sitemap.
func latestEntry(sightings []*pluginv1.Sighting) (date time.Time, inFeed bool) {
	for _, s := range sightings {
		if s.GetPublishedAt() == nil || !isEntry(s) {
			return time.Time{}, false
		}
		inFeed = inFeed || s.GetPlace() == furrowv1.LinkPlace_LINK_PLACE_FEED_ENTRY
		if at := s.GetPublishedAt().AsTime(); at.After(date) {
			date = at
		}
	}
	return date, inFeed
}

// isEntry is true of a link in a feed or a sitemap.
func isEntry(s *pluginv1.Sighting) bool {
	switch s.GetPlace() {
	case furrowv1.LinkPlace_LINK_PLACE_FEED_ENTRY, furrowv1.LinkPlace_LINK_PLACE_SITEMAP_ENTRY,
		furrowv1.LinkPlace_LINK_PLACE_SITEMAP:
		return true
	default:
		return isNextFeedPage(s)
	}
}

// isNextFeedPage goes by the date, which no page gives to a feed that it announces.
func isNextFeedPage(s *pluginv1.Sighting) bool {
	return s.GetPlace() == furrowv1.LinkPlace_LINK_PLACE_FEED && s.GetPublishedAt() != nil
}

// IsOlderFeedPage is true of the second or a later page of a feed.
func IsOlderFeedPage(u *store.URL) bool {
	return slices.ContainsFunc(u.Candidate.GetSightings(), isNextFeedPage)
}

// urlAge refuses a URL with an old date in its path, unless a feed gives it a recent one.
func (r *Rules) urlAge(u *store.URL) Refusal {
	since := r.Since()
	if since.IsZero() {
		return Refusal{}
	}
	until := datedUntil(u.Location)
	if until.IsZero() || until.Add(urlDateSlack).After(since) || !FeedDate(u).Before(since) {
		return Refusal{}
	}
	return Refusal{reason.TooOld, "its URL dates it before " + until.Format(time.DateOnly)}
}

// datedUntil is the end of the day or month that a URL names, or zero.
func datedUntil(url weburl.URL) time.Time {
	match := dateInPath.FindStringSubmatch(url.Path)
	if match == nil {
		return time.Time{}
	}
	year, _ := strconv.Atoi(match[1])
	month, _ := strconv.Atoi(cmp.Or(match[2], match[4]))
	day, _ := strconv.Atoi(cmp.Or(match[3], match[5]))
	if day == 0 {
		month++
	}
	return time.Date(year, time.Month(month), day+1, 0, 0, 0, 0, time.UTC)
}

// FeedDate is zero if no feed has dated the URL. A sitemap's date is only that of the last change.
func FeedDate(u *store.URL) time.Time {
	for _, sighting := range u.Candidate.GetSightings() {
		if sighting.GetPlace() == furrowv1.LinkPlace_LINK_PLACE_FEED_ENTRY && sighting.GetPublishedAt() != nil {
			return sighting.GetPublishedAt().AsTime()
		}
	}
	return time.Time{}
}

// LikelyDate is the latest date that a URL's links give it, or else the one in its path. It is zero without either.
func LikelyDate(u *store.URL) (date time.Time) {
	for _, sighting := range u.Candidate.GetSightings() {
		if at := sighting.GetPublishedAt(); at != nil && at.AsTime().After(date) {
			date = at.AsTime()
		}
	}
	if date.IsZero() {
		return datedUntil(u.Location)
	}
	return date
}

// HasDateInPath is true of a URL that names a month or a day, as those of many blogs' posts do.
func HasDateInPath(url weburl.URL) bool {
	return dateInPath.MatchString(url.Path)
}
