package crawl

import (
	"fmt"

	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/sources"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

const (
	maxWarnings      = 20
	maxFlagged       = 100
	maxDownloadSites = 100
)

// Get describes a crawl in full.
func (m *Manager) Get(name string) (*furrowv1.Crawl, error) {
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
	view.Settings = store.WithoutAccounts(settings.WithDefaults(given))
	sites, err := m.db.SitesWithDownloads(record.ID, maxDownloadSites)
	view.Progress.DownloadsBySite = map[string]int64{}
	for _, site := range sites {
		view.Progress.DownloadsBySite[site.Name] = site.Downloads
	}
	return view, err
}

// Summary describes a crawl without the parts that can be large.
func (m *Manager) Summary(record *store.Crawl) (*furrowv1.Crawl, error) {
	status, err := m.Status(record)
	if err != nil {
		return nil, err
	}
	record = status.Crawl
	view := &furrowv1.Crawl{
		Name:        record.Name,
		State:       record.State,
		StateDetail: record.StateDetail,
		Plugins:     record.Plugins,
		CreatedAt:   timestamppb.New(record.CreatedAt),
	}
	view.Progress, err = m.progress(record)
	if err != nil {
		return nil, err
	}
	flagged, err := m.db.FlaggedSites(record.ID, maxFlagged)
	if err != nil {
		return nil, err
	}
	for _, site := range flagged {
		view.FlaggedSources = append(view.FlaggedSources, sources.Summary(record.Name, site))
	}
	view.Warnings, err = m.warnings(record)
	if !status.RetryAt.IsZero() {
		view.RetryAt = timestamppb.New(status.RetryAt)
		view.Warnings = append(view.Warnings, status.Fault)
	}
	if record.State == finished && view.GetProgress().GetArticles() == 0 {
		view.Warnings = append(view.Warnings, "no article was found: "+whyNoArticle(view.GetProgress().GetReasons()))
	}
	return view, err
}

func (m *Manager) progress(record *store.Crawl) (*furrowv1.Progress, error) {
	tallies, err := m.db.Tallies(record.ID)
	if err != nil {
		return nil, err
	}
	progress := &furrowv1.Progress{Pages: record.Requests, Elapsed: durationpb.New(record.Elapsed), Reasons: tallies}
	for _, tally := range tallies {
		switch tally.GetReason() {
		case reason.Delivered:
			progress.Articles = tally.GetCount()
		case reason.Waiting:
			progress.Waiting = tally.GetCount()
		}
	}
	progress.HarvestRate = min(1, float64(progress.GetArticles())/float64(max(progress.GetPages(), 1)))
	return progress, nil
}

func (m *Manager) warnings(record *store.Crawl) (warnings []string, _ error) {
	if m.Workers != nil {
		warnings = m.Workers.Warnings(record.Name)
	}
	if general := m.warning.Load(); general != nil && *general != "" {
		warnings = append(warnings, *general)
	}
	seeds, err := m.db.SeedsWith(record.ID, reason.WorthWarning(), maxWarnings)
	for _, seed := range seeds {
		warnings = append(warnings, fmt.Sprintf("seed %s: %s", seed.Address, reason.InWords(seed.Reason, seed.Detail)))
	}
	return warnings, err
}

// WarnAll gives every crawl a warning, in place of the last one. The empty one takes that away.
func (m *Manager) WarnAll(warning string) {
	m.warning.Store(&warning)
}
