package crawl

import (
	"context"
	"fmt"
	"slices"
	"strings"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl/state"
	"github.com/furrow/furrow/server/internal/page/sources"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// UpdateSources pins, drops or blocks sites and hosts, or takes that back: all of them, or none.
// It describes each of their sites once.
func (m *Manager) UpdateSources(
	ctx context.Context, name string, given []string, status furrowv1.SourceStatus,
) ([]*furrowv1.Source, error) {
	statuses := []furrowv1.SourceStatus{
		furrowv1.SourceStatus_SOURCE_STATUS_PINNED, furrowv1.SourceStatus_SOURCE_STATUS_DROPPED,
		furrowv1.SourceStatus_SOURCE_STATUS_BLOCKED, furrowv1.SourceStatus_SOURCE_STATUS_CANDIDATE,
	}
	if !slices.Contains(statuses, status) {
		return nil, settings.Invalid("status", "must be one of %v", statuses)
	}
	var record *store.Crawl
	var names []string
	err := m.alter(ctx, name, func(current *store.Crawl, u *state.Update) error {
		record = current
		added := &furrowv1.CrawlSettings{}
		for _, site := range given {
			choice, err := m.choiceOf(record, site, status)
			if err != nil {
				return err
			}
			u.Choices = append(u.Choices, choice)
			names = append(names, choice.URL.Site())
			if status == furrowv1.SourceStatus_SOURCE_STATUS_PINNED {
				added.Seeds = append(added.Seeds, choice.URL.String())
			}
		}
		u.To = settings.Merge(u.From, added)
		return nil
	})
	if err != nil {
		return nil, err
	}
	var sites []*store.Site
	for _, name := range settings.Union(names) {
		site, err := m.db.Committed(record.ID).Site(name)
		if err != nil {
			return nil, err
		}
		sites = append(sites, site)
	}
	return m.Sources(record.Name, sites)
}

// choiceOf completes the user's word with what is known of its site.
func (m *Manager) choiceOf(record *store.Crawl, given string, status furrowv1.SourceStatus) (sources.Choice, error) {
	url, err := settings.ParseDomain("site", given)
	if err != nil {
		return sources.Choice{}, err
	}
	choice := sources.Choice{URL: url.Normalize(), Status: status}
	known, err := m.db.Committed(record.ID).Site(url.Site())
	switch {
	case err != nil:
	case known.Home == "" && status == furrowv1.SourceStatus_SOURCE_STATUS_CANDIDATE:
		err = fmt.Errorf("source %s: %w", known.Name, store.ErrNotFound)
	case choice.Host() != "" && status != furrowv1.SourceStatus_SOURCE_STATUS_BLOCKED && choice.BlockedAbove(known):
		err = settings.Invalid("site", "%s is within a blocked domain: reset that first", choice.Host())
	case known.Home != "" && !strings.Contains(given, "://") && url.IsFrontPage():
		choice.URL, err = knownURL(choice, known)
	}
	return choice, err
}

// knownURL has the scheme, and for a whole site the www, that are known to work.
func knownURL(choice sources.Choice, site *store.Site) (weburl.URL, error) {
	home, err := weburl.Parse(site.Home)
	switch {
	case err != nil:
		return home, err
	case choice.Host() == (sources.Choice{URL: home}).Host():
		return home, nil
	default:
		return weburl.Parse(home.Scheme + "://" + choice.URL.Host)
	}
}

// Sources describes some of a crawl's sites.
func (m *Manager) Sources(name string, sites []*store.Site) ([]*furrowv1.Source, error) {
	record, err := m.db.Crawl(name)
	if err != nil {
		return nil, err
	}
	view, err := m.Summary(record)
	if err != nil {
		return nil, err
	}
	given, err := m.db.Settings(record.ID)
	if err != nil {
		return nil, err
	}
	described, err := sources.Describe(m.db, record, view.GetState() == running, sites)
	scope := settings.WithDefaults(given).GetScope()
	for _, source := range described {
		sources.LimitToScope(source, scope)
	}
	return described, err
}
