package rejudge

import (
	"cmp"
	"context"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl/state"
	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
	"github.com/furrow/furrow/server/internal/store"
)

// Mark applies some marks, unless the crawl's topic or classifier has changed since the pass began.
func (p *Pass) Mark(ctx context.Context, marks Marks, occasion Occasion) error {
	return p.turnIfSameTopic(ctx, func(s *state.State) error { return marks.Apply(s, occasion, &p.Sent) })
}

// Apply stores the marks, gives their own articles their verdicts, and notes that Pass.Teach is owed.
// It calls no classifier, so its time does not depend on the size of the archive.
func (m Marks) Apply(s *state.State, occasion Occasion, sent *Tally) error {
	db := s.Session()
	marks, err := m.standing(db)
	if err != nil || len(marks) == 0 {
		return err
	}
	decisions, err := m.decisions(s, marks)
	if err == nil && len(decisions) > 0 { // so that a scorer which cannot start leaves no trace
		err = s.Wake(s.Context(), pluginset.Only(pluginset.Scorer))
	}
	before, readErr := db.Judging()
	if err := cmp.Or(err, readErr); err != nil {
		return err
	}
	// These are committed with the first verdicts. Whatever a kill cuts off after that, Teach makes up for.
	err = db.Stage(func(t *store.Tx) {
		for _, url := range marks {
			if mark := m.byURL[url]; mark != nil {
				t.SetMark(db.CrawlID(), mark)
			} else {
				t.DeleteMark(db.CrawlID(), url)
			}
		}
		t.SetJudging(db.CrawlID(), store.Judging{
			Round: before.Round + 1, Owed: true, Final: before.Final || occasion == Final,
		})
	})
	if err != nil {
		return err
	}
	return cmp.Or(s.Apply(decisions, sent.count), db.Commit())
}

// standing lists the URLs of the marks that are to be stored.
// A teacher overrules nobody, so its mark is dropped if the user has made one since it was asked.
func (m Marks) standing(db *store.Session) (urls []string, _ error) {
	for _, url := range m.urls {
		earlier, err := db.MarkAt(url)
		if err != nil {
			return nil, err
		}
		if earlier == nil || m.byURL[url].GetTeacher() == "" {
			urls = append(urls, url)
		}
	}
	return urls, nil
}

// decisions reverse the articles that contradict their new marks. An original's copies go first,
// or one would be sent in its place.
func (m Marks) decisions(s *state.State, urls []string) (decisions []state.Decision, _ error) {
	db := s.Session()
	for _, url := range urls {
		mark := m.byURL[url]
		article, err := articleAt(db, url)
		if err != nil {
			return nil, err
		}
		isStored := article != nil && article.Page.GetUrl() == url // a mark outlives its article
		if mark == nil || !isStored || article.Verdict.GetRelevant() == mark.GetRelevant() {
			continue
		}
		copies, err := m.followers(db, article)
		if err != nil {
			return nil, err
		}
		for _, stored := range append(copies, article) {
			decisions = append(decisions, reversal(db, ingest.Reversal{
				URLID: stored.URLID, Verdict: ingest.AsMarked(stored.Verdict, mark.GetRelevant()),
				Revision: s.Revision().GetNumber(), Marked: true,
			}))
		}
	}
	return decisions, nil
}

// followers lists the on-topic copies of an article, but for those that are marked as on topic themselves.
func (m Marks) followers(db *store.Session, original *store.Article) (following []*store.Article, _ error) {
	copies, err := db.CopiesOf(original.ID)
	for _, copied := range copies {
		own, isNew := m.byURL[copied.Page.GetUrl()]
		if !isNew && err == nil {
			own, err = db.MarkAt(copied.Page.GetUrl())
		}
		if !own.GetRelevant() {
			following = append(following, copied)
		}
	}
	return following, err
}

// Tally counts the events that have been sent, duplicates included.
type Tally struct {
	Added, Updated, Retracted int64
}

func (t *Tally) count(change *ingest.Change) {
	for _, amendment := range change.Articles {
		switch amendment.Event {
		case furrowv1.EventKind_EVENT_KIND_NEW:
			t.Added++
		case furrowv1.EventKind_EVENT_KIND_UPDATED:
			t.Updated++
		case furrowv1.EventKind_EVENT_KIND_RETRACTED:
			t.Retracted++
		}
	}
}
