package e2e

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// importArticles stores articles of 400 words, of which 1,000 are of each day.
func (d *daemon) importArticles(n int) {
	stream, err := d.ImportPages(d.t.Context())
	check(d.t, err)
	check(d.t, stream.Send(&furrowv1.ImportPagesRequest{Part: &furrowv1.ImportPagesRequest_Settings{Settings: &settings{Topic: "any"}}}))
	check(d.t, errOf(stream.Recv()))
	ranks := rand.NewZipf(rand.New(rand.NewPCG(1, 1)), 1.1, 5, 50_000)
	words := func(n int) string {
		var text strings.Builder
		for range n {
			text.WriteString(" or" + strconv.FormatUint(ranks.Uint64()*7919, 36))
		}
		return text.String()
	}
	for i := range n {
		var body strings.Builder
		for range 10 {
			body.WriteString("<p>The" + words(39) + ".</p>")
		}
		at := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(i) * 24 * time.Hour / 1000)
		check(d.t, stream.Send(&furrowv1.ImportPagesRequest{Part: &furrowv1.ImportPagesRequest_Capture{Capture: &furrowv1.Capture{
			Url: fmt.Sprintf("http://host%d.test/news/story-%d", i%100, i), FetchedAt: timestamppb.New(at),
			HttpResponse: []byte("HTTP/1.1 200 OK\r\n\r\n" + retold("The"+words(7), body.String(), published(at.Format(time.RFC3339)))),
		}}}))
	}
	check(d.t, stream.CloseSend())
	_, _ = stream.Recv() // it ends with the import
}

// BenchmarkForward replays an archive to each broker and to a table, once its stories are grouped, as furrowd keeps
// them.
func BenchmarkForward(b *testing.B) {
	b.Run("small", func(b *testing.B) { benchmarkForward(b, 5000) })
	b.Run("large", func(b *testing.B) { benchmarkForward(b, 100_000) })
}

func benchmarkForward(b *testing.B, articles int) {
	d := startDaemon(b, alsoServe(b, nil))
	d.importArticles(articles)
	furrow(b, "articles", "--first-reports", "--limit", "1", "--server", d.address)
	for name, start := range map[string]func(*testing.B) string{
		"nats":     func(b *testing.B) string { return startBroker(b).url() + "/news" },
		"postgres": func(b *testing.B) string { return startPostgres(b).url() },
		"kafka": func(b *testing.B) string {
			cluster, err := kfake.NewCluster(kfake.SeedTopics(6, "news"))
			check(b, err)
			b.Cleanup(cluster.Close)
			return "kafka://" + cluster.ListenAddrs()[0] + "/news"
		},
	} {
		b.Run(name, func(b *testing.B) {
			var cpu time.Duration
			coordinatorCPU := func() float64 { return processFigures(b, d.process.Process.Pid).CPUTime() }
			before := coordinatorCPU()
			for run := 0; b.Loop(); run++ {
				b.StopTimer()
				to := start(b)
				b.StartTimer()
				forwarder := d.forwarder("--consumer", fmt.Sprint(name, run), "--to", to, "--duplicates")
				contains(b, strings.ReplaceAll(finish(forwarder).stderr, ",", ""), fmt.Sprint("sent ", articles, " events"))
				cpu += forwarder.ProcessState.UserTime() + forwarder.ProcessState.SystemTime()
			}
			b.ReportMetric(float64(b.N*articles)/b.Elapsed().Seconds(), "articles/s")
			b.ReportMetric(float64(cpu.Microseconds())/float64(b.N*articles), "forwarder-CPU-µs/article")
			b.ReportMetric((coordinatorCPU()-before)*1e6/float64(b.N*articles), "coordinator-CPU-µs/article")
		})
	}
}
