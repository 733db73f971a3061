package crawl

import (
	"errors"
	"fmt"

	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/sources"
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
	record, err := m.withTrueState(record)
	if err != nil {
		return nil, err
	}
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
	if record.State == finished && view.GetProgress().GetArticles() == 0 {
		view.Warnings = append(view.Warnings, "no article was found: "+whyNoArticle(view.GetProgress().GetReasons()))
	}
	return view, err
}

// withTrueState corrects a record that has its crawl as running.
// It is not if its coordinator died, or if a full disk kept its end from being written.
func (m *Manager) withTrueState(record *store.Crawl) (*store.Crawl, error) {
	if record.State != running {
		return record, nil
	}
	corrected := *record
	if h := m.handles.find(record.Name); h != nil {
		if r := h.run.Load(); r != nil && r.ended() && r.unrecorded != nil {
			corrected.State, corrected.StateDetail = r.unrecorded.state, r.unrecorded.detail
		}
		return &corrected, nil
	}
	latest, err := m.db.Crawl(record.Name) // it may have ended since the record was read
	switch {
	case err == nil && (latest.State != running || m.handles.find(record.Name) != nil):
		return latest, nil
	case err != nil && !errors.Is(err, store.ErrNotFound):
		return nil, err
	}
	corrected.State, corrected.StateDetail = paused, "interrupted"
	return &corrected, nil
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
	seeds, err := m.db.SeedsWith(record.ID, reason.WorthWarning(), maxWarnings)
	for _, seed := range seeds {
		warnings = append(warnings, fmt.Sprintf("seed %s: %s", seed.Address, reason.InWords(seed.Reason, seed.Detail)))
	}
	return warnings, err
}
