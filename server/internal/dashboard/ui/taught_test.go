package ui

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/api"
	"github.com/furrow/furrow/server/internal/store"
)

// reverse takes an article on or off topic, with the event that a mark would cause.
func (s *site) reverse(id int64) {
	from := must(s.db.Committed(1).ArticleByID(id))
	to := *from
	to.Verdict = &furrowv1.Verdict{Relevant: !from.Verdict.GetRelevant()}
	event := furrowv1.EventKind_EVENT_KIND_RETRACTED
	if to.Verdict.GetRelevant() {
		event = furrowv1.EventKind_EVENT_KIND_NEW
	}
	change := &store.Change{Articles: []store.Amendment{{From: from, To: &to, Event: event}}}
	must(0, s.db.Update(func(tx *store.Tx) { tx.Apply(1, change) }))
}

func TestWhatTheMarksChangedIsTheDifferenceOfTheArchives(t *testing.T) {
	const articles = 20
	s, random := newSite(t, api.Tokens{}), rand.New(rand.NewPCG(1, 2))
	for i := range articles {
		s.add(fmt.Sprint("http://a.test/", i), time.Time{}, func(j *store.Article) {
			j.Verdict.Relevant = i%2 == 0
			if i%5 == 4 {
				j.DuplicateOf = 1
			}
		})
	}
	listed := func(page, selector string) []string {
		return slices.Sorted(strings.SplitSeq(s.get(page+"&crawl=farm").texts(selector), "|"))
	}
	without := func(all, others []string) string {
		isOther := func(headline string) bool { return slices.Contains(others, headline) }
		return fmt.Sprint(slices.DeleteFunc(slices.Clone(all), isOther))
	}
	before, since := listed("articles?", ".headline"), checkpoint{s.db.Cursor(must(s.db.Head())), time.Now()}
	for range 5 * articles {
		s.reverse(1 + random.Int64N(articles))
	}
	after := listed("articles?", ".headline")
	s.add("http://a.test/fetched-since", time.Time{})
	s.equal("joined", fmt.Sprint(listed("taught?since="+since.String(), "#joined a")), without(after, before))
	s.equal("left", fmt.Sprint(listed("taught?since="+since.String(), "#left a")), without(before, after))
	s.equal("nothing has changed", slices.Equal(before, after), false)
}
