package crawl

import (
	"slices"

	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl/status"
	"github.com/furrow/furrow/server/internal/store"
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
	return view, status.Complete(m.db, record, view)
}

// Summary describes a crawl without the parts that can be large. It adds what the store cannot know.
func (m *Manager) Summary(record *store.Crawl) (*furrowv1.Crawl, error) {
	now, err := m.Status(record)
	if err != nil {
		return nil, err
	}
	view, err := status.Summary(m.db, now.Crawl)
	if err != nil {
		return nil, err
	}
	h := m.handles.find(record.Name)
	isAtWork := h != nil && (h.judging.Load() != nil || h.active() != nil)
	if err := status.AddJudging(m.db.Committed(record.ID), view, isAtWork); err != nil {
		return nil, err
	}
	if general := m.warning.Load(); general != nil {
		view.Problems = slices.Insert(view.Problems, 0, general)
	}
	if m.Workers != nil {
		view.Problems = slices.Insert(view.Problems, 0, m.Workers.Problems(record.Name)...)
	}
	if !now.RetryAt.IsZero() {
		view.RetryAt = timestamppb.New(now.RetryAt)
		view.Problems = append(view.Problems, now.Fault)
	}
	for _, p := range view.GetProblems() {
		view.Warnings = append(view.Warnings, p.GetMessage())
	}
	return view, nil
}

// WarnAll gives every crawl a warning, in place of the last one. Nil takes that away.
func (m *Manager) WarnAll(warning *furrowv1.Problem) {
	m.warning.Store(warning)
}
