package scoring_test

import (
	"context"
	"log/slog"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/furrow/furrow/plugins/sdk"
	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	. "github.com/furrow/furrow/server/internal/page/crawltest"
	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/page/scoring"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/settings"
)

// The test binary is its own scorer.
func TestMain(m *testing.M) {
	if os.Getenv(pluginv1.CookieKey) == "" {
		os.Exit(m.Run())
	}
	sdk.Serve(sdk.Plugin{
		Name: "counter", Version: "1", StateFormat: "count",
		NewScorer: func(sdk.Topic) (sdk.Scorer, error) { return &counter{}, nil },
	})
}

// counter gives a link a tenth for each outcome that it knows, and an article a point for each that it has restored.
type counter struct{ outcomes, restored int }

func (c *counter) ScoreLinks(_ context.Context, candidates []sdk.Candidate) (priorities []float64, _ error) {
	for _, candidate := range candidates {
		priority := float64(c.outcomes) / 10
		if _, figure, ok := strings.Cut(candidate.URL, "?is="); ok {
			priority, _ = strconv.ParseFloat(figure, 64)
		}
		priorities = append(priorities, priority)
	}
	return priorities, nil
}

func (c *counter) ScoreArticle(context.Context, sdk.Article) ([]sdk.ScorePart, error) {
	return []sdk.ScorePart{{Label: "broken", Points: math.NaN()}, {Label: "restored", Points: float64(c.restored)}}, nil
}

func (c *counter) Learn(_ context.Context, outcomes []sdk.Outcome) error {
	c.outcomes += len(outcomes)
	return nil
}

func (c *counter) SaveState(context.Context) ([]byte, error) {
	return []byte(strconv.Itoa(c.outcomes)), nil
}

func (c *counter) RestoreState(_ context.Context, state []byte) (err error) {
	c.outcomes, err = strconv.Atoi(string(state))
	c.restored = c.outcomes
	return err
}

// start gives a crawl a new scorer process.
func start(t *testing.T, c *Crawl) *scoring.Scorer {
	host := Must(pluginhost.New(pluginhost.Config{CallTimeout: time.Minute}, slog.New(slog.DiscardHandler)))
	spec := pluginhost.Spec{Kind: furrowv1.PluginKind_PLUGIN_KIND_SCORER, Path: Must(os.Executable())}
	slot := Must(host.Open(t.Context(), spec))
	t.Cleanup(slot.Close)
	return scoring.New(scoring.Config{DB: c.Session, Slot: slot, AwaitWrites: func() {}})
}

func visit(t *testing.T, c *Crawl, s *scoring.Scorer, ref string, page Page) *ingest.Change {
	change := Must(c.Page(c.VisitOf(c.Find(ref), page)))
	return c.Take(change, s.Score(t.Context(), change))
}

func TestAScorersFiguresAreBroughtIntoRange(t *testing.T) {
	c := New(Open(t), nil)
	s := start(t, c)
	visit(t, c, s, "/", Listing("/a", "/?is=7", "/?is=-1", "/?is=NaN"))
	for ref, want := range map[string]float64{"/a": 0.1, "/?is=7": 1, "/?is=-1": 0, "/?is=NaN": 0} {
		if got := c.Find(ref).Priority; got != want {
			t.Errorf("%s has the priority %v, want %v", ref, got, want)
		}
	}
	if parts := visit(t, c, s, "/a", Article("a")).Unscored.Score; len(parts) != 1 || parts[0].GetLabel() != "restored" {
		t.Errorf("the article has the points %v", parts)
	}
}

func TestANewProcessGetsTheSavedStateAndTheOutcomesAfterIt(t *testing.T) {
	c := New(Open(t), nil)
	s := start(t, c)
	visit(t, c, s, "/", Listing("/a", "/b"))
	saved := &ingest.Change{}
	saved.ScorerState = s.State(t.Context())
	c.Take(saved, nil)
	visit(t, c, s, "/a", Article("a"))

	points := visit(t, c, start(t, c), "/b", Article("b", "/c")).Unscored.Score[0].GetPoints()
	if priority := c.Find("/c").Priority; points != 1 || priority != 0.3 {
		t.Errorf("it restored %v outcomes and knows %v, want 1 and 3", points, 10*priority)
	}
}

func TestRescoringKeepsTheBackCatalogueLast(t *testing.T) {
	c := New(Open(t), nil)
	s := start(t, c)
	visit(t, c, s, "/", Listing("/map", "/a"))
	visit(t, c, s, "/map", Sitemap(c.Now.AddDate(-5, 0, 0), "/old?is=1"))
	round := &ingest.Change{}
	c.Take(round, s.Rescore(t.Context(), scoring.Round{Origins: []string{Home}}, round))
	if a, old := c.Find("/a").Priority, c.Find("/old?is=1").Priority; a != 0.2 || old >= 0 {
		t.Errorf("the priorities are %v for the link and %v for the old entry", a, old)
	}
}

func TestRoundsComeSoonerAfterMissesAndNeverForPlainOrders(t *testing.T) {
	rounds := func(strategy string, hit bool) (n int) {
		var countdown scoring.Countdown
		for requests := range int64(1000) {
			if countdown.Due(strategy, hit, requests) {
				n++
			}
		}
		return n
	}
	if hits, misses, plain := rounds("", true), rounds("", false), rounds(settings.BFS, false); hits == 0 || misses < 5*hits || plain > 0 {
		t.Errorf("%d rounds among hits, %d among misses, and %d under bfs", hits, misses, plain)
	}
}
