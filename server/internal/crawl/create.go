package crawl

import (
	"context"
	"errors"
	"fmt"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/settings"
)

// ErrNameInUse is returned for a new crawl that is given the name of another.
var ErrNameInUse = errors.New("exists already: choose another name")

// Create is Start for a crawl that must be new. One without a name takes the topic's, numbered if that is in use.
func (m *Manager) Create(ctx context.Context, request *furrowv1.CrawlSettings) (string, []string, error) {
	given, err := settings.Validate(request)
	if err != nil {
		return "", nil, err
	}
	u := &update{to: given, start: true}
	defer u.plugins.Close()
	named := given.GetName() != ""
	if !named {
		if err := m.nameAfterTopic(ctx, u); err != nil {
			return "", nil, err
		}
	}
	base := given.GetName()
	for number := 2; ; number++ {
		err := m.create(ctx, u)
		if named || !errors.Is(err, ErrNameInUse) {
			return u.to.GetName(), u.notices, err
		}
		u.to.Name = fmt.Sprintf("%.90s-%d", base, number) // cut to stay within the length of a name
	}
}

func (m *Manager) create(ctx context.Context, u *update) error {
	name := u.to.GetName()
	h, err := m.handles.lock(name)
	if err != nil {
		return err
	}
	defer m.handles.unlock(h)
	u.from = &furrowv1.CrawlSettings{}
	if err := m.loadOrNew(u, name); err != nil {
		return err
	}
	if u.record.ID != 0 {
		return fmt.Errorf("crawl %q %w", name, ErrNameInUse)
	}
	u.to = settings.Merge(u.from, u.to)
	return m.apply(ctx, h, u)
}
