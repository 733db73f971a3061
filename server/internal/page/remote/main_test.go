package remote

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/furrow/furrow/plugins/sdk"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// The test binary is its own extractor and classifier, as its file name says.
func TestMain(m *testing.M) {
	p := sdk.Plugin{Name: "echo", Version: "1"}
	switch filepath.Base(os.Args[0]) {
	case "furrow-extractor":
		p.NewExtractor = func(sdk.Topic) (sdk.Extractor, error) { return echo{}, nil }
	case "furrow-classifier":
		p.NewClassifier = func(sdk.Topic) (sdk.Classifier, error) { return echo{}, nil }
	default:
		os.Exit(m.Run())
	}
	sdk.Serve(p)
}

// echo makes a relevant article of any body.
type echo struct{}

func (echo) Extract(_ context.Context, source sdk.Source) (sdk.Page, error) {
	links := []sdk.Link{{URL: "/next", Anchor: "Next"}}
	return sdk.Page{Kind: sdk.KindArticle, Headline: "Echo", Text: string(source.HTML), Links: links}, nil
}

func (echo) Classify(context.Context, sdk.Document, sdk.ClassifyOptions) (sdk.Verdict, error) {
	return sdk.Verdict{Relevant: true, Relevance: 0.75}, nil
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func quiet() *slog.Logger { return slog.New(slog.DiscardHandler) }

// startNATS runs a server whose messages are small, so that large ones go in chunks.
func startNATS(t *testing.T) Config {
	return Config{Name: "test", URL: "nats://" + startServer(t, "max_payload: 8192").address}
}

type natsServer struct {
	address string
	kill    func()
}

func startServer(t *testing.T, settings string) (started natsServer) {
	if testing.Short() {
		t.Skip("it starts nats-server")
	}
	program, err := exec.LookPath("nats-server")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/nats-server")
	}
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip("nats-server is not installed")
	}
	check(t, err)
	folder := t.TempDir()
	file := filepath.Join(folder, "nats.conf")
	check(t, os.WriteFile(file, []byte(settings), 0o600))
	server := exec.Command(program, "--config", file, "--jetstream", "--store_dir", folder, "--addr", "127.0.0.1", "--port", "-1")
	log, err := server.StderrPipe()
	check(t, err)
	check(t, server.Start())
	started.kill = func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	}
	t.Cleanup(started.kill)
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if _, address, found := strings.Cut(lines.Text(), "client connections on "); found {
			started.address = address
		}
		if strings.Contains(lines.Text(), "Server is ready") {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return started
		}
	}
	t.Fatal("nats-server ended before it was ready")
	return started
}

// coordinator is a dispatcher with the queue of one crawl, which needs the echo plugins in some version.
type coordinator struct {
	*Dispatcher
	t      *testing.T
	config Config
	queue  *Queue
}

func startCoordinator(t *testing.T, pluginVersion string) *coordinator {
	t.Parallel()
	return coordinatorOn(t, startNATS(t), pluginVersion)
}

func coordinatorOn(t *testing.T, config Config, pluginVersion string) *coordinator {
	d, err := NewDispatcher(t.Context(), config, quiet())
	check(t, err)
	t.Cleanup(d.Close)
	queue := d.OpenQueue(&furrowv1.Crawl{
		Name: "crawl",
		Settings: &furrowv1.CrawlSettings{
			Timeout: durationpb.New(time.Hour), MaxPageBytes: new(int64(1 << 20)), MaxLinks: new(int32(10)),
		},
		Plugins: []*furrowv1.PluginInfo{
			{Kind: furrowv1.PluginKind_PLUGIN_KIND_EXTRACTOR, Name: "echo", Version: pluginVersion},
			{Kind: furrowv1.PluginKind_PLUGIN_KIND_CLASSIFIER, Name: "echo", Version: pluginVersion},
		},
	}, nil)
	return &coordinator{d, t, config, queue}
}

// ending is how a job ended, with each answer that was reported on the way.
type ending struct {
	result  *job.Result
	err     error
	answers []*job.Answer
}

func (e ending) String() string {
	return fmt.Sprintf("%+v, %v, %d answers", e.result, e.err, len(e.answers))
}

// offer puts a job on the queue. The function that it returns waits for the job's end.
func (c *coordinator) offer(ctx context.Context) func() ending {
	url, err := weburl.Parse("http://farm.test/page")
	check(c.t, err)
	done := make(chan ending, 1)
	go func() {
		var e ending
		e.result, e.err = c.queue.Do(ctx, job.Job{URL: url}, func(a *job.Answer) { e.answers = append(e.answers, a) })
		done <- e
	}()
	return func() ending {
		select {
		case e := <-done:
			return e
		case <-time.After(time.Minute):
			c.t.Fatal("the job does not end")
			return ending{}
		}
	}
}
