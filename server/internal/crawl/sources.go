package crawl

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/sources"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/weburl"
)

// UpdateSource pins, drops or blocks a site, or takes that back.
func (m *Manager) UpdateSource(ctx context.Context, name, site string, status furrowv1.SourceStatus) (*furrowv1.Source, error) {
	choices := []furrowv1.SourceStatus{
		furrowv1.SourceStatus_SOURCE_STATUS_PINNED, furrowv1.SourceStatus_SOURCE_STATUS_DROPPED,
		furrowv1.SourceStatus_SOURCE_STATUS_BLOCKED, furrowv1.SourceStatus_SOURCE_STATUS_CANDIDATE,
	}
	address, err := settings.ParseDomain("site", site)
	err = cmp.Or(err, settings.Check(slices.Contains(choices, status), "status", "must be one of %v", choices))
	if err != nil {
		return nil, err
	}
	var record *store.Crawl
	err = m.alter(ctx, name, func(u *update) error {
		record = u.record
		u.source = &sources.Choice{Address: address.Normalize(), Status: status}
		return m.describeChoice(u, strings.Contains(site, "://"))
	})
	if err != nil {
		return nil, err
	}
	changed, err := m.db.Committed(record.ID).Site(address.Site())
	if err != nil {
		return nil, err
	}
	described, err := sources.Describe(m.db, record, changed)
	if err != nil {
		return nil, err
	}
	return described[0], nil
}

// describeChoice completes an update with what is known of its source.
func (m *Manager) describeChoice(u *update, givenAsURL bool) error {
	choice, site := u.source, u.source.Address.Site()
	known, err := m.db.Committed(u.record.ID).Site(site)
	switch {
	case err != nil:
		return err
	case known.Home == "" && choice.Status == furrowv1.SourceStatus_SOURCE_STATUS_CANDIDATE:
		return fmt.Errorf("source %s: %w", site, store.ErrNotFound)
	case known.Home != "" && !givenAsURL && choice.Address.Hostname() == site:
		choice.Address, err = weburl.Parse(known.Home) // with the scheme and the host that are known to work
	}
	if choice.Status == furrowv1.SourceStatus_SOURCE_STATUS_PINNED {
		u.to = settings.Merge(u.from, &furrowv1.CrawlSettings{Seeds: []string{choice.Address.String()}})
	}
	return err
}
