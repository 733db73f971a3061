package admission

import (
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// maxCachedProfiles bounds the profiles in memory. A full cache starts afresh.
const maxCachedProfiles = 2000

// ProfileHost is the name under which the profile of a URL's host is kept.
func ProfileHost(url weburl.URL) string {
	return withoutDevicePrefix(url.Host)
}

// Profile returns what has been written of a URL's host. It must not be changed.
func (r *Rules) Profile(url weburl.URL) (*store.Profile, error) {
	host := ProfileHost(url)
	if profile := r.profiles[host]; profile != nil {
		return profile, nil
	}
	profile, err := r.db.Profile(host)
	if err == nil {
		r.NoteProfile(profile)
	}
	return profile, err
}

// NoteProfile takes in a host's latest profile.
func (r *Rules) NoteProfile(profile *store.Profile) {
	if r.profiles == nil || len(r.profiles) >= maxCachedProfiles {
		r.profiles = map[string]*store.Profile{}
	}
	r.profiles[profile.Host] = profile
}

// AddHints gives a job what the crawl has learnt of its URL's site.
func (r *Rules) AddHints(j *job.Job, u *store.URL) {
	j.LikelyKind = r.Kinds.likely(u)
	// If the store cannot be read, the decision on the page reports that.
	if profile, err := r.Profile(u.Location); err == nil {
		j.Site = profile.HintsFor(u.Location)
	}
}

// Includes is true if the user has asked for a URL, as a seed or by a pattern.
func (r *Rules) Includes(u *store.URL) bool {
	return u.Depth() == 0 || firstMatch(r.ruleFor(u.Location).include, u) != nil
}
