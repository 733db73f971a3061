package forward

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"pgregory.net/rapid"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// eventsOf makes an event for each uid. Their revisions count up.
func eventsOf(uids ...string) (events []*event) {
	for i, uid := range uids {
		events = append(events, &event{
			Kind: furrowv1.EventKind_EVENT_KIND_NEW, Revision: int32(i), Article: &furrowv1.Article{Uid: uid},
		})
	}
	return events
}

// unsteadyBroker refuses any batch that has the article "bad", and fails single events as its script says.
type unsteadyBroker struct {
	destination
	fails []bool
	got   []*event
}

func (b *unsteadyBroker) sendBatch(_ context.Context, events []*event) (receipt, error) {
	if slices.ContainsFunc(events, isBad) {
		return allOrNone(events, refused(errors.New("too large")))
	}
	outcomes := make([]error, len(events))
	for i, e := range events {
		if len(b.fails) > 0 && b.fails[0] {
			outcomes[i] = errors.New("no leader")
		} else {
			b.got = append(b.got, e)
		}
		b.fails = b.fails[min(1, len(b.fails)):]
	}
	return receiptOf(events, outcomes)
}

func isBad(e *event) bool { return e.GetArticle().GetUid() == "bad" }

func TestEachEventOfABatchArrivesOnceAndNoneOvertakesAnotherOfItsArticle(t *testing.T) {
	rejects := filepath.Join(t.TempDir(), "rejects")
	rapid.Check(t, func(r *rapid.T) {
		events := eventsOf(rapid.SliceOfN(rapid.SampledFrom(strings.Fields("a b c d e f bad")), 1, 20).Draw(r, "uids")...)
		broker := &unsteadyBroker{fails: rapid.SliceOfN(rapid.Bool(), 0, 10).Draw(r, "fails")}
		f, err := New(Output{To: "nats://broker.test/news", Rejects: rejects}, r.Logf)
		if err != nil {
			r.Fatal(err)
		}
		f.to = broker
		synctest.Test(t, func(t *testing.T) { err = f.handle(t.Context(), events) })
		want := slices.DeleteFunc(slices.Clone(events), isBad)
		if err != nil || int(f.sent) != len(want) || int(f.refused) != len(events)-len(want) {
			r.Fatalf("sent %d and set %d aside, %v", f.sent, f.refused, err)
		}
		if !slices.Equal(byArticle(broker.got), byArticle(want)) {
			r.Fatalf("got %v", broker.got)
		}
	})
}

func byArticle(events []*event) []*event {
	return slices.SortedStableFunc(slices.Values(events), func(a, b *event) int {
		return strings.Compare(a.GetArticle().GetUid(), b.GetArticle().GetUid())
	})
}
