package crawl

import (
	"context"
	"errors"
	"fmt"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl/rejudge"
	"github.com/furrow/furrow/server/internal/crawl/state"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
	"github.com/furrow/furrow/server/internal/store"
)

// judging is the work of judging a crawl's archive by its marks. Its other fields may be read once done is closed.
type judging struct {
	done chan struct{}
	sent rejudge.Tally
	err  error
}

// Mark stores the user's marks with the verdicts on their own articles, and has the rest of the archive judged again.
// It waits for that as long as the request says. The work goes on if the caller leaves.
func (m *Manager) Mark(ctx context.Context, req *furrowv1.MarkArticlesRequest) (*furrowv1.MarkArticlesResponse, error) {
	var timeout <-chan time.Time
	if req.GetMaxWait() != nil {
		timeout = time.After(req.GetMaxWait().AsDuration())
	}
	reply, rest, err := m.storeMarks(req)
	if err != nil || rest == nil {
		return reply, err
	}
	select {
	case <-rest.done:
	case <-timeout:
		reply.Judging = true
		return reply, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if rest.err != nil {
		return nil, fmt.Errorf("the marks are stored, but the archive has not been judged by them: %w", rest.err)
	}
	reply.Added += rest.sent.Added
	reply.Retracted += rest.sent.Retracted
	return reply, nil
}

func (m *Manager) storeMarks(
	req *furrowv1.MarkArticlesRequest,
) (reply *furrowv1.MarkArticlesResponse, rest *judging, _ error) {
	var sent rejudge.Tally
	err := m.with(req.GetCrawl(), func(h *handle, record *store.Crawl) error {
		db := m.db.Committed(record.ID)
		marks, err := rejudge.ReadMarks(db, req, m.db.Now())
		if err != nil {
			return err
		}
		if err := m.checkCanTeach(record); err != nil {
			return err
		}
		err = m.turn(m.open, h, func(s *state.State) error { return marks.Apply(s, rejudge.Final, &sent) })
		rest = m.judgeIfOwed(h)
		if err != nil {
			return err
		}
		count, err := db.CountMarks()
		reply = &furrowv1.MarkArticlesResponse{Marks: count, Added: sent.Added, Retracted: sent.Retracted}
		return err
	})
	return reply, rest, err
}

// checkCanTeach makes sure of the crawl's own plugins: its classifier, and the scorer that gives new articles points.
func (m *Manager) checkCanTeach(record *store.Crawl) error {
	given, err := m.db.Settings(record.ID)
	if err != nil {
		return err
	}
	return m.checkKeptPlugins(record, given, func(role pluginset.Role) bool { return role != pluginset.Extractor })
}

// takeUpMarks has a crawl's archive judged by its marks, if that was cut off.
func (m *Manager) takeUpMarks(name string) {
	_ = m.with(name, func(h *handle, _ *store.Crawl) error { // the crawl may be gone, or the Manager closed
		m.judgeIfOwed(h)
		return nil
	})
}

// judgeIfOwed returns the crawl's judging, which it starts if need be, or nil. The handle must be locked.
func (m *Manager) judgeIfOwed(h *handle) *judging {
	if under := h.judging.Load(); under != nil || m.owing(h) == nil {
		return under
	}
	j := &judging{done: make(chan struct{})}
	h.judging.Store(j)
	m.handles.addPass(h)
	m.background.Go(func() {
		defer close(j.done)
		defer m.handles.endPass(h)
		for record := m.nextToJudge(h, nil); record != nil; record = m.nextToJudge(h, j.err) {
			j.err = m.teach(record, &j.sent)
		}
		if m.open.Err() != nil && j.err != nil {
			j.err = ErrClosing
		} else if errors.Is(j.err, rejudge.ErrSuperseded) { // another pass has done the rest
			j.err = nil
		}
	})
	return j
}

// nextToJudge returns nil if the judging is over. It decides under the handle's lock, so that no mark is missed.
func (m *Manager) nextToJudge(h *handle, last error) *store.Crawl {
	h.Lock()
	defer h.Unlock()
	if record := m.owing(h); record != nil && (last == nil || errors.Is(last, rejudge.ErrSuperseded)) {
		return record
	}
	h.judging.Store(nil)
	return nil
}

// owing returns a handle's crawl if its archive has yet to be judged by its marks, and otherwise nil.
func (m *Manager) owing(h *handle) *store.Crawl {
	record, err := m.db.Crawl(h.name)
	if err != nil {
		return nil
	}
	if judged, err := m.db.Committed(record.ID).Judging(); err == nil && !judged.Owed {
		return nil
	}
	return record
}

func (m *Manager) teach(record *store.Crawl, sent *rejudge.Tally) error {
	var pass *rejudge.Pass
	err := m.checkCanTeach(record)
	if err == nil {
		pass, err = m.newPass(m.open, record, nil, pluginset.Only(pluginset.Classifier))
	}
	if err != nil {
		return m.passWithoutPlugins(record).NoteFailure(m.open, err)
	}
	defer pass.Plugins.Close()
	pass.Sent = *sent
	err = pass.Teach(m.open)
	*sent = pass.Sent
	return err
}
