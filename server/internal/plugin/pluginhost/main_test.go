package pluginhost

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/furrow/furrow/plugins/sdk"
	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

const classifierKind = furrowv1.PluginKind_PLUGIN_KIND_CLASSIFIER

// The test binary is its own plugin. It obeys its topic when it starts, and then each headline.
func TestMain(m *testing.M) {
	if os.Getenv(pluginv1.CookieKey) == "" {
		os.Exit(m.Run())
	}
	plugin := sdk.Plugin{Name: "obedient", Version: "1", Batches: strings.HasSuffix(os.Args[0], "batching")}
	if os.Getenv(pluginv1.KindEnv) == "extractor" {
		plugin.NewExtractor = func(sdk.Topic) (sdk.Extractor, error) { return obedient{}, nil }
	} else {
		plugin.NewClassifier = func(topic sdk.Topic) (sdk.Classifier, error) { return obedient{}, obey(topic.Builtin) }
	}
	sdk.Serve(plugin)
}

// obedient gives its process id as the category.
type obedient struct{}

func (obedient) Classify(_ context.Context, doc sdk.Document, _ sdk.ClassifyOptions) (sdk.Verdict, error) {
	return sdk.Verdict{Category: strconv.Itoa(os.Getpid())}, obey(doc.Headline)
}

// Extract obeys the URL, and gives the document's checksum as its text.
func (obedient) Extract(_ context.Context, source sdk.Source) (sdk.Page, error) {
	err := obey(source.URL)
	return sdk.Page{Text: checksum(source.HTML)}, err
}

func checksum(document []byte) string { return fmt.Sprint(crc32.ChecksumIEEE(document)) }

func obey(order string) error {
	switch verb, address, _ := strings.Cut(order, " "); verb {
	case "crash":
		os.Exit(3)
	case "refuse":
		return errors.New("refused as asked")
	case "wait":
		conn, err := net.Dial("tcp", address)
		if err != nil {
			return err
		}
		_, _ = io.Copy(io.Discard, conn)
	}
	return nil
}

// barrier holds up each plugin that gets its order, until the test closes that plugin's connection.
type barrier struct {
	t        *testing.T
	listener *net.TCPListener
}

func newBarrier(t *testing.T) barrier {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	check(t, err)
	check(t, listener.SetDeadline(time.Now().Add(time.Minute)))
	t.Cleanup(func() { _ = listener.Close() })
	return barrier{t, listener}
}

func (b barrier) order() string { return "wait " + b.listener.Addr().String() }

// arrival returns once a plugin is waiting.
func (b barrier) arrival() net.Conn {
	conn, err := b.listener.Accept()
	check(b.t, err)
	check(b.t, conn.SetDeadline(time.Now().Add(time.Minute)))
	b.t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err, kind error, text string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want %q with %q", err, kind, text)
	}
}

// newHost has this program in its folder, as furrow-classifier.
func newHost(t *testing.T, callTimeout time.Duration) *Host {
	t.Parallel()
	self, err := os.Executable()
	check(t, err)
	folder := t.TempDir()
	check(t, os.Symlink(self, filepath.Join(folder, "furrow-classifier")))
	h, err := New(Config{Dir: folder, CallTimeout: callTimeout}, slog.New(slog.DiscardHandler))
	check(t, err)
	t.Cleanup(h.Close)
	return h
}

func specOf(h *Host, topic string) Spec {
	return Spec{
		Kind:  classifierKind,
		Path:  filepath.Join(h.folder(), "furrow-classifier"),
		Topic: &pluginv1.Topic{Builtin: topic},
	}
}

// outcome says which process answered a call.
type outcome struct {
	pid string
	err error
}

func (o *outcome) classify(headline string) func(context.Context, *Process) error {
	return func(ctx context.Context, p *Process) error {
		reply, err := p.Classifier.Classify(ctx, &pluginv1.ClassifyRequest{Document: &furrowv1.Document{Headline: headline}})
		o.pid = reply.GetVerdict().GetCategory()
		return err
	}
}

func inBackground(call func() outcome) <-chan outcome {
	done := make(chan outcome, 1)
	go func() { done <- call() }()
	return done
}
