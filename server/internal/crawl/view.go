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
	return view, status.Complete(m.db, record.ID, view)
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
	if general := m.warning.Load(); general != nil && *general != "" {
		view.Warnings = slices.Insert(view.Warnings, 0, *general)
	}
	if m.Workers != nil {
		view.Warnings = slices.Insert(view.Warnings, 0, m.Workers.Warnings(record.Name)...)
	}
	if !now.RetryAt.IsZero() {
		view.RetryAt = timestamppb.New(now.RetryAt)
		view.Warnings = append(view.Warnings, now.Fault)
	}
	return view, nil
}

// WarnAll gives every crawl a warning, in place of the last one. The empty one takes that away.
func (m *Manager) WarnAll(warning string) {
	m.warning.Store(&warning)
}
