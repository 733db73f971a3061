package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/prometheus/procfs"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/durationpb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/archive/retention"
	"github.com/furrow/furrow/server/internal/crawl"
	. "github.com/furrow/furrow/server/internal/page/crawltest"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/newsgen"
)

// desk is a coordinator in this process, on a copy of a large archive.
type desk struct {
	*testing.B
	furrowv1.CrawlerServiceClient
	config Config
	stop   func()
}

// BenchmarkCommands times what a user can ask of an archive, through each front end. With -benchtime 1x each is
// asked once. The CPU is that of the coordinator, its plugins and the client together.
func BenchmarkCommands(b *testing.B) {
	b.Setenv("FURROW_MODEL", "off")
	bin := b.TempDir()
	build := exec.Command("go", "build", "-o", bin+"/", "../../../client/cmd/furrow", "../../cmd/furrowd", "../../../plugins/cmd/...")
	if output, err := build.CombinedOutput(); err != nil {
		b.Fatal(string(output))
	}
	for _, articles := range []int{3000, 30_000, 300_000} {
		b.Run(fmt.Sprint(articles), func(b *testing.B) {
			d := &desk{B: b, config: newConfig(b)}
			d.config.Plugins.Dir, d.config.Plugins.CallTimeout = bin, time.Minute
			d.config.HTTP = d.config.Listen + ".http"
			copyArchive(b, articles, d.config.DB)
			d.time("db/status", func() { d.furrow("status", "--db", d.config.DB) })
			d.time("db/search", func() { d.furrow("search", "--db", d.config.DB, newsgen.Word(1000)) })
			d.start()
			defer func() { d.stop() }()
			d.timeCommands()
			d.timeCalls()
			d.timePython()
			d.timePages()
			d.timeChanges(articles)
		})
	}
}

func (d *desk) start() {
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- Run(ctx, d.config, quiet()) }()
	Must(0, ask(d, d.config.Listen))
	conn := Must(grpc.NewClient(d.config.Listen, grpc.WithTransportCredentials(insecure.NewCredentials())))
	d.CrawlerServiceClient = furrowv1.NewCrawlerServiceClient(conn)
	d.stop = func() {
		_ = conn.Close()
		cancel()
		Must(0, <-ended)
	}
}

// cpuTime includes this process's children: those that have ended, and on Linux those that still run.
func cpuTime() (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var used syscall.Rusage
		Must(0, syscall.Getrusage(who, &used))
		total += time.Duration(used.Utime.Nano() + used.Stime.Nano())
	}
	lists, _ := filepath.Glob("/proc/self/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for pid := range strings.FieldsSeq(string(children)) {
			process, _ := procfs.NewProc(Must(strconv.Atoi(pid)))
			figures, _ := process.Stat() // it may just have ended
			total += time.Duration(figures.CPUTime() * float64(time.Second))
		}
	}
	return total
}

func (d *desk) time(name string, work func()) {
	d.Run(name, func(b *testing.B) {
		before := cpuTime()
		for b.Loop() {
			work()
		}
		b.ReportMetric((cpuTime()-before).Seconds()*1000/float64(b.N), "cpu-ms/op")
	})
}

// timeOnce is for work that cannot be repeated.
func (d *desk) timeOnce(name string, work func()) {
	var took, cpu time.Duration
	d.Run(name, func(b *testing.B) {
		if start, before := time.Now(), cpuTime(); took == 0 {
			work()
			took, cpu = time.Since(start), cpuTime()-before
		}
		b.ReportMetric(float64(took), "ns/op")
		b.ReportMetric(cpu.Seconds()*1000, "cpu-ms/op")
	})
}

// furrow runs a command, by default on the desk's coordinator.
func (d *desk) furrow(args ...string) {
	cmd, complaint := exec.Command(filepath.Join(d.config.Plugins.Dir, "furrow"), args...), &strings.Builder{}
	if cmd.Stderr = complaint; d.stop != nil {
		cmd.Env = append(os.Environ(), "FURROW_SERVER="+d.config.Listen)
	}
	if err := cmd.Run(); err != nil {
		panic(fmt.Sprint(args, err, complaint))
	}
}

func (d *desk) timeCommands() {
	for _, command := range []string{
		"crawls", "status", "sources", "explain 500", "marks", "consumers",
		"articles 500", "articles --limit 20", "articles --since 1d", "articles --label name=site7 --since 7d",
		"articles --label name=site7", "articles --match " + newsgen.Word(30_000), "articles", "stream",
		"search " + newsgen.Word(1000), "search honey", "search honey --label tier=2", "similar 500",
		"digest", "digest --since 7d", "trends", "trends --label tier=2", "trends --rising",
		"clusters --since 7d", "clusters", "report", "export usage", "backup",
	} {
		d.time("cli/"+command, func() { d.furrow(strings.Fields(command)...) })
	}
}

func (d *desk) timeCalls() {
	ctx, filter := d.Context(), &furrowv1.ArticleFilter{Crawl: "bench"}
	d.time("grpc/GetCrawl", func() { Must(d.GetCrawl(ctx, &furrowv1.GetCrawlRequest{Name: "bench"})) })
	d.time("grpc/ListArticles", func() { Must(d.ListArticles(ctx, &furrowv1.ListArticlesRequest{Filter: filter})) })
	d.time("grpc/SearchArticles", func() {
		Must(d.SearchArticles(ctx, &furrowv1.SearchArticlesRequest{Query: newsgen.Word(1000), Filter: filter}))
	})
	d.time("grpc/ListSimilarArticles", func() {
		Must(d.ListSimilarArticles(ctx, &furrowv1.ListSimilarArticlesRequest{Id: "500"}))
	})
	d.time("grpc/GetDigest", func() { Must(d.GetDigest(ctx, &furrowv1.GetDigestRequest{Filter: filter})) })
	d.time("grpc/StreamArticles", func() {
		stream := Must(d.StreamArticles(ctx, &furrowv1.StreamArticlesRequest{Filter: filter}))
		for _, err := stream.Recv(); !errors.Is(err, io.EOF); _, err = stream.Recv() {
			Must(0, err)
		}
	})
}

// timePython needs the package in client/python to be installed. Its times include the start of Python.
func (d *desk) timePython() {
	run := func(expression string) error {
		return exec.Command("python3", "-c", "import furrow, sys\nclient = furrow.Client(sys.argv[1])\n"+expression, d.config.Listen).Run()
	}
	if run("") != nil {
		d.Log("python3 cannot import furrow, so it is not timed")
		return
	}
	for _, call := range [][2]string{
		{"start", ""},
		{"search", fmt.Sprintf("list(client.search(%q, limit=20))", newsgen.Word(1000))},
		{"stories", "list(client.stories())"},
		{"stream", "for _ in client.stream(): pass"},
	} {
		d.time("python/"+call[0], func() { Must(0, run(call[1])) })
	}
}

func (d *desk) timePages() {
	browser := &http.Client{Transport: &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("unix", strings.TrimPrefix(d.config.HTTP, "unix:"))
	}}}
	for _, page := range [][2]string{
		{"?", "bench"},
		{"articles?", "Next page"},
		{"articles?query=" + newsgen.Word(1000), "<mark>"},
		{"articles?query=honey", "<mark>"},
		{"articles?site=site7.test", "site7.test"},
		{"articles?category=c3", "Next page"},
		{"articles?category=none", "No article matches"},
		{"articles?language=en", "Next page"},
		{"articles?language=fi", "No article matches"},
		{"articles?label=tier=2", "Next page"},
		{"articles?label=name=site7", "site7.test"},
		{"articles?label=tier=2&query=" + newsgen.Word(1000), "<mark>"},
		{"articles?label=tier=2&category=none", "No article matches"},
		{"article?id=500", "Why it matched"},
		{"article?id=500&similar=1", "Similar stories"},
		{"digest?", "honey"},
		{"searches?", "earch"},
		{"near-misses?", "Next page"},
		{"marks?", "Marks"},
		{"sources?", "<rect"},
		{"progress?", "<rect"},
		{"settings?", "honey"},
		{"cloud.svg?", "<svg"},
	} {
		d.time("page/"+page[0], func() {
			reply, err := browser.Get("http://localhost/" + page[0] + "&crawl=bench")
			Must(0, err)
			defer func() { _ = reply.Body.Close() }()
			if body := string(Must(io.ReadAll(reply.Body))); reply.StatusCode != http.StatusOK || !strings.Contains(body, page[1]) {
				panic(page[0] + " gives " + body)
			}
		})
	}
}

// timeChanges comes last. Retention removes the older tenth of the archive, and deleting the rest.
func (d *desk) timeChanges(articles int) {
	d.stop()
	d.timeOnce("change/retention", d.sweep)
	d.start()
	delivered, rejected := fmt.Sprint(articles), fmt.Sprint(articles-14)
	d.timeOnce("change/MarkArticles", func() {
		Must(d.MarkArticles(d.Context(), &furrowv1.MarkArticlesRequest{
			Crawl: "bench", Relevant: []string{rejected}, MaxWait: durationpb.New(0),
		}))
	})
	d.timeOnce("change/mark", func() { d.furrow("mark", "--irrelevant", fmt.Sprint(articles-3)) })
	d.timeOnce("change/mark --wait", func() { d.furrow("mark", "--wait", "--irrelevant", delivered) })
	d.time("change/review", func() { d.furrow("review") })
	d.timeOnce("change/reclassify", func() { d.furrow("reclassify") })
	d.timeOnce("change/delete", func() { d.furrow("delete", "bench") })
}

// sweep is what a coordinator's retention does behind the user's back.
func (d *desk) sweep() {
	db := Must(store.Open(d.config.DB))
	crawls := Must(crawl.NewManager(db, crawl.Config{}, quiet()))
	sweeper := retention.Sweeper{Limits: retention.Limits{Age: year * 9 / 10}, DB: db, Exclusively: crawls.Exclusively}
	Must(0, sweeper.Sweep(d.Context()))
	crawls.Close(0)
	Must(0, db.Close())
}
