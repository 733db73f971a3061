package pipeline

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/furrow/furrow/plugins/sdk"
	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/crawltest"
	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
)

// The test binary is its own scorer.
func TestMain(m *testing.M) {
	if os.Getenv(pluginv1.CookieKey) == "" {
		os.Exit(m.Run())
	}
	sdk.Serve(sdk.Plugin{
		Name: "counter", Version: "1", StateFormat: "count", Batches: true,
		NewScorer: func(sdk.Topic) (sdk.Scorer, error) { return &counter{}, nil },
	})
}

// counter gives a link a hundredth for each outcome so far, and an article a point. It obeys an article's headline.
type counter struct{ outcomes, restored int }

func (c *counter) ScoreLinks(_ context.Context, candidates []sdk.Candidate) (priorities []float64, _ error) {
	for range candidates {
		priorities = append(priorities, float64(c.outcomes)/100)
	}
	return priorities, nil
}

func (c *counter) ScoreArticle(_ context.Context, article sdk.Article) ([]sdk.ScorePart, error) {
	switch verb, address, _ := strings.Cut(article.Headline, " "); verb {
	case "crash":
		os.Exit(3)
	case "refuse":
		return nil, errors.New("refused as asked")
	case "wait":
		conn, err := net.Dial("tcp", address)
		if err != nil {
			return nil, err
		}
		_, _ = io.Copy(io.Discard, conn)
	}
	return []sdk.ScorePart{{Label: "restored " + strconv.Itoa(c.restored), Points: float64(c.outcomes)}}, nil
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

// rig is a crawl with a pipeline and a scorer process.
type rig struct {
	*crawltest.Crawl
	*Pipeline
	cancel context.CancelFunc
	// ended lists the steps that have ended, with "-" before those that were discarded.
	ended []string
}

func newRig(t *testing.T, c *crawltest.Crawl) *rig {
	host := crawltest.Must(pluginhost.New(pluginhost.Config{CallTimeout: time.Minute}, slog.New(slog.DiscardHandler)))
	spec := pluginhost.Spec{Kind: furrowv1.PluginKind_PLUGIN_KIND_SCORER, Path: crawltest.Must(os.Executable())}
	slot := crawltest.Must(host.Open(t.Context(), spec))
	ctx, cancel := context.WithCancel(t.Context())
	p := crawltest.Must(Start(ctx, c.Session, func() int { return 1000 }))
	p.SetScorer(p.NewScorer(slot, ""))
	r := &rig{Crawl: c, Pipeline: p, cancel: cancel}
	t.Cleanup(func() {
		_ = r.Drain()
		r.Close()
		slot.Close()
	})
	return r
}

// seeded returns a rig whose seed has shown some links.
func seeded(t *testing.T, links ...string) *rig {
	r := newRig(t, crawltest.New(crawltest.Open(t), nil))
	check(t, r.add("/", crawltest.Listing(links...)))
	check(t, r.Drain())
	r.ended = nil
	return r
}

func (r *rig) add(ref string, page crawltest.Page) error {
	visit := r.VisitOf(r.Find(ref), page)
	over := func(records *ingest.Overlay) ingest.Crawl {
		crawl := r.Crawl.Crawl
		crawl.Records = records
		return crawl
	}
	return r.Add(Step{
		Decide: func(o *ingest.Overlay) (*ingest.Change, error) { return over(o).Page(visit) },
		Reject: func(o *ingest.Overlay, cause error) (*ingest.Change, error) { return over(o).Rejected(visit, cause) },
		Applied: func(*ingest.Change) error {
			r.ended = append(r.ended, ref)
			return nil
		},
		Discarded: func() { r.ended = append(r.ended, "-"+ref) },
	})
}

func (r *rig) points(ref string) *furrowv1.ScorePart {
	return crawltest.Must(r.Session.ArticleAt(r.Find(ref).ID)).Score[0]
}

// barrier gives a headline that holds the scorer up, and a function that waits until it has.
func barrier(t *testing.T) (headline string, arrival func() net.Conn) {
	listener := crawltest.Must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { _ = listener.Close() })
	return "wait " + listener.Addr().String(), func() net.Conn { return crawltest.Must(listener.Accept()) }
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
