package ui

import (
	"slices"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

const (
	candidate = furrowv1.SourceStatus_SOURCE_STATUS_CANDIDATE
	pinned    = furrowv1.SourceStatus_SOURCE_STATUS_PINNED
	dropped   = furrowv1.SourceStatus_SOURCE_STATUS_DROPPED
	blocked   = furrowv1.SourceStatus_SOURCE_STATUS_BLOCKED
)

// sourceAction is a button that gives a source a status.
type sourceAction struct {
	Label  string
	status furrowv1.SourceStatus
	// done completes a sentence that begins with the source's name.
	done string
}

func sourceActions() []sourceAction {
	const leftToCrawl = "is left to the crawl again"
	return []sourceAction{
		{"Pin", pinned, "is pinned: it is watched whatever it yields"},
		{"Drop", dropped, "is dropped: it is no longer watched"},
		{"Block", blocked, "is blocked: nothing more is fetched from it"},
		{"Unpin", candidate, leftToCrawl},
		{"Undrop", candidate, leftToCrawl},
		{"Unblock", candidate, leftToCrawl},
		{"Reset", candidate, leftToCrawl},
	}
}

// actionsFor puts the button that takes a status back in the place of the one that gave it.
func actionsFor(source *furrowv1.Source) []sourceAction {
	all := sourceActions()
	offered, undoing := all[:3], all[3:]
	for i, action := range offered {
		if action.status == source.GetStatus() {
			offered[i] = undoing[i]
		}
	}
	return offered
}

func changeSource(r *request) error {
	actions := sourceActions()
	i := slices.IndexFunc(actions, func(a sourceAction) bool { return a.Label == r.value("action") })
	if i < 0 {
		return invalid("that is nothing that can be done to a source")
	}
	_, err := r.api.UpdateSource(r.ctx, &furrowv1.UpdateSourceRequest{
		Crawl: r.crawl.GetName(), Sites: []string{r.value("site")}, Status: actions[i].status,
	})
	if err != nil {
		return err
	}
	return r.redirect(r.back(r.link("sources")), r.value("site")+" "+actions[i].done+".")
}

// removeSeed takes a seed's URL, or a site for all of its seeds.
func removeSeed(r *request) error {
	seed := r.value("seed")
	removal := &furrowv1.UpdateCrawlRequest{Name: r.crawl.GetName(), RemoveSeeds: []string{seed}}
	_, err := r.api.UpdateCrawl(r.ctx, removal)
	if err != nil {
		return err
	}
	return r.redirect(r.back(r.link("sources")), "The crawl no longer starts from "+seed+". Its articles stay.")
}
