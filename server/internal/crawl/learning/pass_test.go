package learning

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/furrow/furrow/plugins/sdk"
	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	. "github.com/furrow/furrow/server/internal/page/crawltest"
	"github.com/furrow/furrow/server/internal/page/ingest"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/store"
)

// The test binary is its own classifier.
func TestMain(m *testing.M) {
	if os.Getenv(pluginv1.CookieKey) == "" {
		os.Exit(m.Run())
	}
	sdk.Serve(sdk.Plugin{Name: "widening", Version: "1", NewClassifier: func(sdk.Topic) (sdk.Classifier, error) {
		return widening{}, nil
	}})
}

// widening accepts everything once it has a model, but for a headline that it refuses to read.
type widening struct{ fitted bool }

func (w widening) Classify(_ context.Context, doc sdk.Document, _ sdk.ClassifyOptions) (sdk.Verdict, error) {
	if doc.Headline == "Unreadable" {
		return sdk.Verdict{}, errors.New("refused")
	}
	return sdk.Verdict{Relevant: w.fitted, Relevance: 0.5}, nil
}

func (widening) Fit(context.Context, []sdk.SampledArticle) ([]byte, error) { return []byte("all"), nil }

func (widening) WithModel([]byte) (sdk.Classifier, error) { return widening{fitted: true}, nil }

// crawlWriter fails to write verdicts while it has an error.
type crawlWriter struct {
	crawl *Crawl
	err   error
}

func (w *crawlWriter) SetRevision(revision *pluginv1.TopicRevision) error {
	return w.crawl.DB.Update(func(t *store.Tx) { t.AddRevision(w.crawl.Session.CrawlID(), revision) })
}

func (w *crawlWriter) Apply(decisions ...Decision) (changes []*ingest.Change, _ error) {
	if w.err != nil {
		return nil, w.err
	}
	for _, decide := range decisions {
		changes = append(changes, w.crawl.Take(decide(w.crawl.Crawl)))
	}
	return changes, w.crawl.Session.Commit()
}

// passOver returns a pass over a crawl whose one article has been rejected.
func passOver(t *testing.T, headline string) (*Pass, *crawlWriter) {
	given := &furrowv1.CrawlSettings{Seeds: []string{Home + "/a"}}
	c := New(Open(t), given)
	c.Visit("/a", OffTopic(headline))
	Must(0, c.Session.Commit())
	Must(0, c.DB.Update(func(t *store.Tx) { t.SetSettings(c.Session.CrawlID(), given) }))
	host := Must(pluginhost.New(pluginhost.Config{CallTimeout: time.Minute}, slog.New(slog.DiscardHandler)))
	spec := pluginhost.Spec{Kind: furrowv1.PluginKind_PLUGIN_KIND_CLASSIFIER, Path: Must(os.Executable())}
	classifier := Must(host.Open(t.Context(), spec))
	t.Cleanup(classifier.Close)
	w := &crawlWriter{crawl: c}
	return &Pass{
		DB: c.DB, CrawlID: c.Session.CrawlID(), Settings: given, Classifier: classifier,
		InTurn: func(_ context.Context, work func(Writer) error) error { return work(w) },
	}, w
}

func TestAModelIsFinalOnlyOnceTheArchiveHasBeenJudgedByIt(t *testing.T) {
	pass, w := passOver(t, "Doubtful")
	isFinal := func() bool { return Must(pass.DB.Revision(pass.CrawlID)).GetModel().GetFinal() }
	w.err = context.Canceled
	if _, err := pass.Run(t.Context(), End); !errors.Is(err, context.Canceled) || isFinal() {
		t.Fatalf("a pass that was cut off: got %v, and final is %v", err, isFinal())
	}
	w.err = nil
	if tally := Must(pass.Run(t.Context(), End)); tally.Added != 1 || !isFinal() {
		t.Errorf("a whole pass: got %+v, and final is %v", tally, isFinal())
	}
}

func TestAMarkDecidesAnArticleThatTheClassifierRefuses(t *testing.T) {
	pass, w := passOver(t, "Unreadable")
	if tally := Must(pass.Run(t.Context(), Request)); tally != (Tally{}) {
		t.Errorf("without a mark: got %+v", tally)
	}
	Must(0, SaveMarks(pass.DB, pass.CrawlID, &furrowv1.MarkArticlesRequest{Relevant: []string{Home + "/a"}}))
	Must(pass.Run(t.Context(), Request))
	if events := w.crawl.Events(); !slices.Equal(events, []string{"NEW /a"}) {
		t.Errorf("got %q", events)
	}
}
