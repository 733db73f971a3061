package rejudge

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/furrow/furrow/plugins/sdk"
	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl/state"
	. "github.com/furrow/furrow/server/internal/page/crawltest"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
)

// The test binary is its own classifier, and under another name its scorer.
func TestMain(m *testing.M) {
	if os.Getenv(pluginv1.CookieKey) == "" {
		os.Exit(m.Run())
	}
	plugin := sdk.Plugin{Name: "obedient", Version: "1"}
	if filepath.Base(os.Args[0]) == "scorer" {
		plugin.NewScorer = func(sdk.Topic) (sdk.Scorer, error) { return indifferent{}, nil }
	} else {
		plugin.NewClassifier = func(sdk.Topic) (sdk.Classifier, error) { return obedient{}, nil }
	}
	sdk.Serve(plugin)
}

// obedient gives the relevance that a headline begins with, and refuses any other. A category may follow a #.
type obedient struct{}

func (obedient) Classify(_ context.Context, doc sdk.Document, _ sdk.ClassifyOptions) (sdk.Verdict, error) {
	relevance, err := strconv.ParseFloat(strings.Fields(doc.Headline)[0], 64)
	_, category, _ := strings.Cut(doc.Headline, "#")
	return sdk.Verdict{Relevant: relevance >= 0.5, Relevance: relevance, Category: category}, err
}

func (obedient) Fit(context.Context, []sdk.SampledArticle) ([]byte, error) {
	return []byte("model"), nil
}

func (obedient) WithModel([]byte) (sdk.Classifier, error) { return obedient{}, nil }

type indifferent struct{}

func (indifferent) ScoreLinks(_ context.Context, links []sdk.Candidate) ([]float64, error) {
	return make([]float64, len(links)), nil
}

func (indifferent) ScoreArticle(context.Context, sdk.Article) ([]sdk.ScorePart, error) {
	return nil, nil
}

// archive is a stopped crawl with some stored pages, at /0, /1 and so on.
type archive struct {
	*Crawl
	t       *testing.T
	state   *state.State
	plugins pluginset.Set
	// turnsLeft is how many turns are given before the crawl acts as if its coordinator were closing.
	turnsLeft int
	sent      int
}

func newArchive(t *testing.T, pages ...Page) *archive {
	given := &furrowv1.CrawlSettings{}
	for i := range pages {
		given.Seeds = append(given.Seeds, fmt.Sprintf("%s/%d", Home, i))
	}
	a := &archive{Crawl: New(Open(t), given), t: t, turnsLeft: math.MaxInt}
	for i, page := range pages {
		a.Visit(given.GetSeeds()[i], page)
	}
	a.sent = len(a.Events())
	Must(0, a.DB.Update(func(t *store.Tx) { t.SetSettings(a.Session.CrawlID(), given) }))
	self, scorer := Must(os.Executable()), filepath.Join(t.TempDir(), "scorer")
	Must(0, os.Symlink(self, scorer))
	host := Must(pluginhost.New(pluginhost.Config{CallTimeout: time.Minute, Defaults: map[furrowv1.PluginKind]string{
		furrowv1.PluginKind_PLUGIN_KIND_CLASSIFIER: self, furrowv1.PluginKind_PLUGIN_KIND_SCORER: scorer,
	}}, slog.New(slog.DiscardHandler)))
	a.plugins = Must(pluginset.Open(t.Context(), host, given, pluginset.Only(pluginset.Classifier)))
	a.state = Must(state.Open(a.DB, host, Must(a.DB.Crawl(a.Name))))
	t.Cleanup(func() {
		a.plugins.Close()
		Must(0, a.state.Close())
	})
	return a
}

func (a *archive) pass() *Pass {
	return &Pass{
		DB: a.DB, CrawlID: a.Session.CrawlID(), Settings: a.state.Settings(), Plugins: a.plugins, Revision: a.state.Revision(),
		Turn: func(_ context.Context, work func(*state.State) error) error {
			if a.turnsLeft--; a.turnsLeft < 0 {
				return context.Canceled
			}
			return work(a.state)
		},
	}
}

func (a *archive) mark(request *furrowv1.MarkArticlesRequest) {
	Must(0, Must(ReadMarks(a.DB.Committed(a.Session.CrawlID()), request, a.Now)).Apply(a.state, Final, &Tally{}))
}

func (a *archive) teach(request *furrowv1.MarkArticlesRequest) error {
	a.mark(request)
	return a.pass().Teach(a.t.Context())
}

func (a *archive) delivered() string {
	var urls []string
	for _, u := range a.All(reason.Delivered) {
		urls = append(urls, Short(u.Location))
	}
	return strings.Join(urls, " ")
}

func (a *archive) owes() bool { return Must(a.DB.Committed(a.Session.CrawlID()).Judging()).Owed }

// expect checks the events since the last call.
func (a *archive) expect(want ...string) {
	a.t.Helper()
	events := a.Events()
	if got := events[a.sent:]; !slices.Equal(got, want) {
		a.t.Errorf("got %q, want %q", got, want)
	}
	a.sent = len(events)
}

func TestLearningDeliversMissesAndTakesNothingBack(t *testing.T) {
	a := newArchive(t, Article("0.01 delivered"), OffTopic("0.9 sure"), OffTopic("0.6 doubtful"), OffTopic("0.4 no"))
	Must(0, a.pass().Learn(t.Context(), MidCrawl))
	a.expect("NEW /1")
	Must(0, a.pass().Learn(t.Context(), Final))
	a.expect("NEW /2")
}

func TestAModelIsFinalOnlyOnceTheArchiveHasBeenJudgedByIt(t *testing.T) {
	a := newArchive(t, OffTopic("0.6 doubtful"))
	isFinal := func() bool { return Must(a.DB.Revision(a.Session.CrawlID())).GetModel().GetFinal() }
	a.turnsLeft = 1
	if err := a.pass().Learn(t.Context(), Final); !errors.Is(err, context.Canceled) || isFinal() {
		t.Fatalf("a pass that was cut off: got %v, and final is %v", err, isFinal())
	}
	a.turnsLeft = math.MaxInt
	if Must(0, a.pass().Learn(t.Context(), Final)); !isFinal() {
		t.Error("the model of a whole pass is not final")
	}
	a.expect("NEW /0")
}

func TestAPassGivesWayToANewerModel(t *testing.T) {
	a := newArchive(t, OffTopic("0.6 doubtful"))
	slow := a.pass()
	Must(0, a.pass().Learn(t.Context(), MidCrawl))
	if err := slow.Learn(t.Context(), Final); !errors.Is(err, ErrSuperseded) {
		t.Errorf("got %v", err)
	}
	a.expect()
}

func TestMarksMayRetractWhatLearningMayNot(t *testing.T) {
	a := newArchive(t, OffTopic("0.6 doubtful"), Article("0.4 unlike"), Article("0.9 marked"), Article("0.9 kept"))
	Must(0, a.teach(&furrowv1.MarkArticlesRequest{Irrelevant: []string{Home + "/2"}}))
	a.expect("RETRACTED /2", "RETRACTED /1", "NEW /0")
}

func TestAMarkDecidesAnArticleThatTheClassifierRefuses(t *testing.T) {
	a := newArchive(t, OffTopic("Unreadable"), Article("0.9 other"))
	Must(0, a.teach(&furrowv1.MarkArticlesRequest{Relevant: []string{Home + "/1"}}))
	a.expect()
	Must(0, a.teach(&furrowv1.MarkArticlesRequest{Relevant: []string{Home + "/0"}}))
	a.expect("NEW /0")
}

func TestACopyIsNotSentInPlaceOfAnOriginalThatIsMarkedOffTopic(t *testing.T) {
	a := newArchive(t, Article("0.9 twice"), Article("0.9 twice"))
	Must(0, a.teach(&furrowv1.MarkArticlesRequest{Irrelevant: []string{Home + "/0"}}))
	a.expect("RETRACTED /1", "RETRACTED /0")
}

func TestACopyThatIsMarkedOnTopicStays(t *testing.T) {
	a := newArchive(t, Article("0.9 twice"), Article("0.9 twice"))
	Must(0, a.teach(&furrowv1.MarkArticlesRequest{Irrelevant: []string{Home + "/0"}, Relevant: []string{Home + "/1"}}))
	if got := a.delivered(); got != "/1" {
		t.Errorf("delivered: %q", got)
	}
}

func TestAMarkDecidesItsArticleAtOnceAndTheRestIsOwedUntilDone(t *testing.T) {
	a := newArchive(t, Article("0.9 marked"), Article("0.4 unlike"))
	a.mark(&furrowv1.MarkArticlesRequest{Irrelevant: []string{Home + "/0"}})
	a.expect("RETRACTED /0")
	for turns := 0; a.owes(); turns++ {
		a.expect()
		a.turnsLeft = turns
		if err := a.pass().Teach(t.Context()); err == nil && a.owes() {
			t.Fatal("it is done, and still owed")
		}
	}
	a.expect("RETRACTED /1")
}

func TestAnArticleThatAMarkDeliversGetsItsCategory(t *testing.T) {
	a := newArchive(t, OffTopic("0.9 missed #crops"), OffTopic("0.9 plain"))
	Must(0, a.teach(&furrowv1.MarkArticlesRequest{Relevant: []string{Home + "/0", Home + "/1"}}))
	if got := Must(a.Session.ArticleAt(a.Find("/0").ID)).Verdict.GetCategory(); got != "crops" {
		t.Errorf("got the category %q", got)
	}
	a.expect("NEW /0", "NEW /1", "UPDATED /0")
}

func TestQuickMarksShareOneFitAndOneWalk(t *testing.T) {
	a := newArchive(t, Article("0.9 one"), Article("0.9 two"), Article("0.4 unlike"))
	a.mark(&furrowv1.MarkArticlesRequest{Irrelevant: []string{Home + "/0"}})
	a.mark(&furrowv1.MarkArticlesRequest{Irrelevant: []string{Home + "/1"}})
	Must(0, a.pass().Teach(t.Context()))
	Must(0, a.pass().Teach(t.Context()))
	if got := a.state.Revision().GetNumber(); got != 1 {
		t.Errorf("fitted %d times", got)
	}
	a.expect("RETRACTED /0", "RETRACTED /1", "RETRACTED /2")
}

func TestWhateverComesBetweenTwoTurnsTheArchiveEndsUpJudgedByAllMarks(t *testing.T) {
	for name, between := range map[string]func(*archive){
		"a mark":       func(a *archive) { a.mark(&furrowv1.MarkArticlesRequest{Unmark: []string{Home + "/0"}}) },
		"a fit":        func(a *archive) { Must(0, a.pass().Learn(a.t.Context(), MidCrawl)) },
		"another pass": func(a *archive) { Must(0, a.pass().Teach(a.t.Context())) },
	} {
		for turn := range 3 {
			a := newArchive(t, Article("0.9 marked"), Article("0.4 unlike"))
			a.mark(&furrowv1.MarkArticlesRequest{Irrelevant: []string{Home + "/0"}})
			pass, turns := a.pass(), 0
			pass.Turn = func(_ context.Context, work func(*state.State) error) error {
				if turns++; turns == turn+1 {
					between(a)
				}
				return work(a.state)
			}
			Must(0, pass.Teach(t.Context()))
			if got, want := a.delivered(), map[string]string{"a mark": "/0"}[name]; got != want || a.owes() {
				t.Errorf("%s before turn %d: delivered %q, and owed is %v", name, turn, got, a.owes())
			}
		}
	}
}
