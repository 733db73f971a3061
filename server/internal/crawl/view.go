package crawl

import (
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/frontier"
	"github.com/furrow/furrow/server/internal/harvest"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/weburl"
)

const (
	maxWarnings      = 20
	maxDownloadSites = 100
	maxPathLength    = 1000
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
	settings, err := m.db.Settings(record.ID)
	if err != nil {
		return nil, err
	}
	view.Settings = store.WithoutAccounts(withDefaults(settings))
	sites, err := m.db.SitesWithDownloads(record.ID, maxDownloadSites)
	view.Progress.DownloadsBySite = map[string]int64{}
	for _, site := range sites {
		view.Progress.DownloadsBySite[site.Name] = site.Downloads
	}
	return view, err
}

// Summary describes a crawl without the parts that can be large.
func (m *Manager) Summary(record *store.Crawl) (*furrowv1.Crawl, error) {
	view := &furrowv1.Crawl{
		Name: record.Name, State: record.State, StateDetail: record.StateDetail, Plugins: record.Plugins, CreatedAt: timestamppb.New(record.CreatedAt),
		Progress: &furrowv1.Progress{Pages: record.Requests, Elapsed: durationpb.New(record.Elapsed)},
	}
	if record.State == running {
		end := m.unrecordedEnd(record.Name)
		view.State, view.StateDetail = end.state, end.detail
	}
	progress, err := view.GetProgress(), error(nil)
	if progress.Reasons, err = m.db.Tallies(record.ID); err != nil {
		return nil, err
	}
	progress.Articles = count(progress.GetReasons(), furrowv1.Reason_REASON_DELIVERED)
	progress.Waiting = count(progress.GetReasons(), furrowv1.Reason_REASON_WAITING)
	progress.HarvestRate = min(1, float64(progress.GetArticles())/float64(max(progress.GetPages(), 1)))

	if m.Workers != nil {
		view.Warnings = m.Workers.Warnings(record.Name)
	}
	flagged, err := m.db.FlaggedSites(record.ID, maxFlagged)
	if err != nil {
		return nil, err
	}
	for _, site := range flagged {
		view.FlaggedSources = append(view.FlaggedSources, summarize(record, site))
	}
	seeds, err := m.db.SeedsWith(record.ID, worthWarning(), maxWarnings)
	for _, seed := range seeds {
		view.Warnings = append(view.Warnings, fmt.Sprintf("seed %s: %s", seed.Address, inWords(seed.Reason, seed.Detail)))
	}
	return view, err
}

// unrecordedEnd gives the true state of a crawl that the store has as running.
// It is not if its coordinator died, or if a full disk kept its end from being written.
func (m *Manager) unrecordedEnd(name string) ending {
	m.mu.Lock()
	h := m.handles[name]
	m.mu.Unlock()
	if h == nil {
		return ending{paused, "interrupted"}
	}
	if r := h.run.Load(); r != nil && r.ended() && r.unrecorded != nil {
		return *r.unrecorded
	}
	return ending{state: running}
}

func count(tallies []*furrowv1.ReasonCount, reason furrowv1.Reason) int64 {
	if i := slices.IndexFunc(tallies, func(t *furrowv1.ReasonCount) bool { return t.GetReason() == reason }); i >= 0 {
		return tallies[i].GetCount()
	}
	return 0
}

// Explain says what became of an address in one crawl.
func (m *Manager) Explain(record *store.Crawl, address weburl.URL) (*furrowv1.Explanation, error) {
	address = address.Normalize()
	explanation := &furrowv1.Explanation{Crawl: record.Name, Url: address.String()}
	known, err := m.db.FindURL(record.ID, address)
	if err != nil {
		return nil, err
	}
	if known == nil {
		refusal, err := m.whyUnknown(record, address)
		explanation.Reason, explanation.Detail = refusal.Reason, inWords(refusal.Reason, refusal.Detail)
		return explanation, err
	}
	explanation.Reason, explanation.Detail = known.Reason, inWords(known.Reason, known.Detail)
	for step := []*store.URL{known}; len(step) > 0 && len(explanation.GetPath()) < maxPathLength; {
		explanation.Path = append(explanation.Path, step[0].Address.String())
		if step, err = m.db.URLs(step[0].ParentID); err != nil {
			return nil, err
		}
	}
	slices.Reverse(explanation.GetPath())
	if known.Reason == furrowv1.Reason_REASON_REDIRECTED {
		explanation.RedirectsTo = strings.TrimPrefix(known.Detail, harvest.RedirectPrefix)
	}
	explanation.ArticleId, err = m.db.ArticleAt(known.ID)
	return explanation, err
}

func (m *Manager) whyUnknown(record *store.Crawl, address weburl.URL) (frontier.Refusal, error) {
	if expired, err := m.db.Expired(record.ID, address); expired || err != nil {
		return frontier.Refusal{Reason: furrowv1.Reason_REASON_EXPIRED}, err
	}
	settings, err := m.db.Settings(record.ID)
	if err != nil {
		return frontier.Refusal{}, err
	}
	rules, err := frontier.LoadRules(m.db, record.ID, withDefaults(settings), &frontier.Traps{})
	if err != nil {
		return frontier.Refusal{}, err
	}
	return rules.Admit(store.NewURL(address, 1, 0)), nil
}
