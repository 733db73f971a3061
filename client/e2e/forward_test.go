package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kversion"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func requestOf(r *http.Request) request {
	return request{url: r.URL.String(), header: r.Header, at: time.Now()}
}

func trusting(t testing.TB, cert string) *tls.Config {
	pool := x509.NewCertPool()
	pool.AppendCertsFromPEM([]byte(readFile(t, cert)))
	return &tls.Config{RootCAs: pool}
}

// forwarder starts `furrow forward`, and checks in the end that it has shown no secret.
func (d *daemon) forwarder(args ...string) *exec.Cmd {
	env := []string{"FURROW_WEBHOOK_SECRET=" + webhookSecret, "TEST_PASSWORD=" + password}
	cmd := launch(d.t, env, filepath.Join(bin, "furrow"), append([]string{"forward", "--server", d.address}, args...)...)
	d.t.Cleanup(func() {
		if said := fmt.Sprint(cmd.Stdout, cmd.Stderr); strings.Contains(said, password) || strings.Contains(said, webhookSecret) {
			d.t.Errorf("a secret is in the log: %s", said)
		}
	})
	return cmd
}

// forward runs `furrow forward` to its end, and returns what it said.
func (d *daemon) forward(code int, args ...string) string {
	d.t.Helper()
	cmd := d.forwarder(args...)
	defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()
	r := finish(cmd)
	equal(d.t, "exit status after "+r.stderr, r.code, code)
	return r.stderr
}

// lag is that of the consumer "out".
func (d *daemon) lag() int64 {
	for consumer, err := range d.Consumers(limited(d.t)) {
		check(d.t, err)
		if consumer.GetName() == "out" {
			return consumer.GetLag()
		}
	}
	return -1
}

// forEachDestination gives a test each kind, which refuses an event of over 20 kB.
func forEachDestination(t *testing.T, site func() pages, test func(*testing.T, *daemon, destination)) {
	t.Parallel()
	for name, start := range map[string]func(*daemon) destination{
		"webhook": func(d *daemon) destination {
			return startReceiver(d.t, func(p post) http.HandlerFunc {
				if len(p.body) > 20000 {
					return reply(http.StatusRequestEntityTooLarge, "too large for "+p.url)
				}
				return reply(http.StatusNoContent, "")
			})
		},
		"kafka": func(d *daemon) destination { return startKafka(d.t) },
		"nats":  func(d *daemon) destination { return startNATS(d.t) },
		"postgres": func(d *daemon) destination {
			p := startPostgres(d.t)
			d.forward(0, "--consumer", "out", "--to", p.url())
			p.logWrites()
			return p
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := startDaemon(t, serve(t, site()))
			test(t, d, start(d))
		})
	}
}

func TestEveryEventArrivesInOrderThroughKillsOfForwarderAndDestination(t *testing.T) {
	forEachDestination(t, endless, func(t *testing.T, d *daemon, to destination) {
		name := d.begin(&settings{Delay: ms(5)})
		args := []string{"--consumer", "out", "--to", to.url(), "--follow"}
		goesOn := func() {
			had := len(to.articleIDs())
			eventually(t, "more events arrive", func() bool { return len(to.articleIDs()) > had+5 })
		}
		for range 3 {
			doomed := d.forwarder(args...)
			goesOn()
			halt(doomed, syscall.SIGKILL)
		}
		last := d.forwarder(args...)
		goesOn()
		to.kill()
		logs(t, last, "trying again")
		d.pauseAfter(name, 5)
		to.start()
		eventually(t, "the forwarder catches up", func() bool { return d.lag() == 0 })
		equal(t, "exit status", halt(last, syscall.SIGTERM).code, 0)
		equal(t, "articles", fmt.Sprint(to.articleIDs()), fmt.Sprint(idsOf(d.articles(nil))))
	})
}

func TestRefusedEventStopsTheForwarderUnlessItHasAFile(t *testing.T) {
	site := func() pages {
		return siteOf(pages{"/a": story("A"), "/b": retold("B", prose("b", 2000)), "/c": story("C")})
	}
	forEachDestination(t, site, func(t *testing.T, d *daemon, to destination) {
		ids := idsOf(d.crawl(&settings{Strategy: new("bfs"), Concurrency: new(int32(1))}))
		args := []string{"--consumer", "out", "--to", to.url()}
		contains(t, d.forward(1, args...), "article "+ids[1], "refuses it for good", "--rejects")
		equal(t, "lag", d.lag(), 2)

		rejects := filepath.Join(t.TempDir(), "rejects.jsonl")
		contains(t, d.forward(0, append(args, "--rejects", rejects)...), "sent 1 event ", "1 refused event")
		equal(t, "set aside", articleIDIn(t, []byte(readFile(t, rejects))), ids[1])
		arrived := to.articleIDs()
		equal(t, "the last to arrive", arrived[len(arrived)-1], ids[2])
		equal(t, "lag", d.lag(), 0)
	})
}

func TestWrongCredentialsAreNamedAndSetNothingAside(t *testing.T) {
	forEachDestination(t, func() pages { return newsSite(2) }, func(t *testing.T, d *daemon, to destination) {
		d.crawl(&settings{})
		rejects := filepath.Join(t.TempDir(), "rejects.jsonl")
		config := fmt.Sprintf("outputs: [{consumer: out, to: %q, password: wrong1, secret: d3Jvbmcx, rejects: %q}]", to.url(), rejects)
		args := []string{"--config", writeFile(t, "outputs.yaml", config)}
		if _, onlyHangsUp := to.(*kafkaBroker); onlyHangsUp {
			logs(t, d.forwarder(args...), "wrong password")
		} else {
			contains(t, d.forward(1, args...), "cannot be used")
		}
		equal(t, "set aside", readFile(t, rejects), "")
		equal(t, "lag", d.lag(), 2)
	})
}

func TestWebhookGetsTheLinesOfStreamAndWaitsAsItIsAsked(t *testing.T) {
	d := startDaemon(t, serve(t, newsSite(3)))
	d.crawl(&settings{})
	var asked atomic.Int32
	r := startReceiver(t, func(post) http.HandlerFunc {
		if asked.Add(1) == 1 {
			return reply(http.StatusTooManyRequests, "", "Retry-After", "1")
		}
		return reply(http.StatusOK, "")
	})
	d.forward(0, "--consumer", "out", "--to", r.url())
	posts := r.all()
	equal(t, "id of the second try", posts[1].id, posts[0].id)
	equal(t, "it waited", posts[1].at.Sub(posts[0].at) >= time.Second, true)
	equal(t, "bodies", posts[1].body+"\n"+posts[2].body+"\n"+posts[3].body+"\n", furrow(t, "stream", "--server", d.address).stdout)
}

func TestWebhookGetsALargeArticleWhole(t *testing.T) {
	d, r := startDaemon(t, serve(t, siteOf(pages{"/a": retold("Long", prose("a", 22000))}))), startReceiver(t, nil)
	text := d.crawl(&settings{})[0].GetText()
	d.forward(0, "--consumer", "out", "--to", r.url())
	sent := decode[furrowv1.StreamArticlesResponse](t, r.all()[0].body)[0].GetArticle()
	equal(t, "it is over 4 MiB", len(text) > 4<<20, true)
	equal(t, "bytes of text", len(sent.GetText()), len(text))
}

func TestConsumersStartFromNowAndAreResetAndRemoved(t *testing.T) {
	d, r := startDaemon(t, serve(t, newsSite(3))), startReceiver(t, nil)
	d.crawl(&settings{Name: "before"})
	args := []string{"--consumer", "out", "--to", r.url(), "--from-now", "--duplicates"} // both crawls find the same URLs
	d.forward(0, args...)
	later := d.crawl(&settings{Name: "after"})
	contains(t, furrow(t, "consumers", "--server", d.address).stdout, `"name":"out"`, `"lag":"3"`)
	d.forward(0, args...)
	equal(t, "articles", fmt.Sprint(r.articleIDs()), fmt.Sprint(idsOf(later)))

	contains(t, furrow(t, "consumers", "reset", "out", "--server", d.address, "--format", "text").stdout, "6 events behind")
	cursor := decode[furrowv1.StreamArticlesResponse](t, r.all()[0].body)[0].GetCursor()
	contains(t, furrow(t, "consumers", "reset", "out", "--after", cursor, "--server", d.address).stdout, `"lag":"2"`)
	contains(t, furrow(t, "consumers", "reset", "out", "--from-now", "--server", d.address).stdout, `"lag":"0"`)
	furrow(t, "consumers", "remove", "out", "--server", d.address)
	contains(t, fails(t, "consumers", "reset", "out", "--server", d.address), "`furrow consumers` lists them")
	equal(t, "consumers", furrow(t, "consumers", "--server", d.address).stdout, "")
}

func TestOneProcessRunsSeveralOutputsAndOneFaultStopsNoOther(t *testing.T) {
	d := startDaemon(t, serve(t, siteOf(pages{"/a": story("Wheat"), "/b": story("Barley &lt;!channel&gt;")})))
	d.crawl(&settings{})
	all, slack := startReceiver(t, nil), startReceiver(t, nil)
	gone := startReceiver(t, func(post) http.HandlerFunc { return reply(http.StatusGone, "") })
	config := writeFile(t, "outputs.yaml", fmt.Sprintf("\uFEFFoutputs:\r\n"+
		"  - {consumer: gone, to: %q}\r\n  - {consumer: all, to: 'http://%s/${TEST_PASSWORD}'}\r\n"+
		"  - {consumer: slack, to: %q, slack: yes, match: barley}\r\n", gone.url(), all.address, slack.url()))
	contains(t, d.forward(1, "--config", config), "gone has stopped", "HTTP 410", "all: sent 2 events", "slack: sent 1 event")
	equal(t, "path", all.all()[0].url, "/"+password)
	contains(t, slack.all()[0].body, `farm.test/b|Barley \u0026lt;!channel\u0026gt;`)
}

func TestAWebhookOutlivesADeployAndAFaultShowsInTheListAndTheMetrics(t *testing.T) {
	e := expose(t, serve(t, newsSite(2)))
	furrow(t, "crawl", "--server", e.api, "--topic", "any", "--seed", home, "--delay", "0s")
	var deployed atomic.Bool
	app := startReceiver(t, func(post) http.HandlerFunc {
		if !deployed.Load() {
			return reply(http.StatusNotFound, "")
		}
		return reply(http.StatusOK, "")
	})
	gone := startReceiver(t, func(post) http.HandlerFunc { return reply(http.StatusGone, "") })
	config := writeFile(t, "outputs.yaml", fmt.Sprintf("outputs: [{consumer: app, to: %q}, {consumer: gone, to: %q}]", app.url(), gone.url()))
	(&daemon{t: t, address: e.api}).forwarder("--config", config, "--follow")
	shows := func(metric string) {
		eventually(t, metric, func() bool { return strings.Contains(e.ask(http.StatusOK, "GET /metrics", ""), metric) })
	}
	shows(`furrow_consumer_retrying{consumer="app"} 1`)
	shows(`furrow_consumer_stopped{consumer="gone"} 1`)
	contains(t, furrow(t, "consumers", "--server", e.api, "--format", "text").stdout,
		"2 events behind; retrying, failing since", ": HTTP 404", "; stopped, failing since", ": HTTP 410")
	deployed.Store(true)
	shows(`furrow_consumer_lag{consumer="app"} 0`)
	shows(`furrow_consumer_retrying{consumer="app"} 0`)
	equal(t, "articles", len(app.articleIDs()), 2)
	equal(t, "posts after a 410", len(gone.all()), 1)
}

func TestNATSGetsAReplayAfterAResetAndRepeatsAreNotCountedAsSent(t *testing.T) {
	d, to := startDaemon(t, serve(t, newsSite(3))), startNATS(t)
	ids := idsOf(d.crawl(&settings{}))
	running := d.forwarder("--consumer", "out", "--to", to.url(), "--follow")
	eventually(t, "all is sent", func() bool { return d.lag() == 0 })
	furrow(t, "consumers", "reset", "out", "--server", d.address)
	eventually(t, "all is sent again", func() bool { return d.lag() == 0 })
	halt(running, syscall.SIGTERM)
	equal(t, "articles", fmt.Sprint(to.articleIDs()), fmt.Sprint(slices.Repeat(ids, 2)))

	// A backup that lacks the acknowledgements stands in for a crash before them.
	furrow(t, "consumers", "reset", "out", "--server", d.address)
	backup := filepath.Join(t.TempDir(), "backup.db")
	furrow(t, "backup", "-o", backup, "--server", d.address)
	contains(t, d.forward(0, "--consumer", "out", "--to", to.url()), "sent 3 events")
	contains(t, furrow(t, "forward", "--db", backup, "--consumer", "out", "--to", to.url()).stderr, "already had", "sent 0 events")
	equal(t, "articles", fmt.Sprint(to.articleIDs()), fmt.Sprint(slices.Repeat(ids, 3)))
}

func TestNATSStreamIsMadeWhileAPlainSubscriberListens(t *testing.T) {
	d, to := startDaemon(t, serve(t, newsSite(3))), startNATS(t)
	ids, listener := idsOf(d.crawl(&settings{})), to.connect()
	defer listener.Close()
	check(t, errOf(listener.SubscribeSync("news.>")))
	check(t, listener.Flush())
	d.forward(0, "--consumer", "out", "--to", to.url())
	equal(t, "articles", fmt.Sprint(to.articleIDs()), fmt.Sprint(ids))
}

func TestKcatReadsWhatKafkaWasSent(t *testing.T) {
	kcat, d := needsProgram(t, "kcat"), startDaemon(t, serve(t, newsSite(5)))
	cluster, err := kfake.NewCluster(kfake.AllowAutoTopicCreation(), kfake.MaxVersions(kversion.V3_0_0()))
	check(t, err)
	defer cluster.Close()
	brokers, want := strings.Join(cluster.ListenAddrs(), ","), idsOf(d.crawl(&settings{}))
	d.forward(0, "--consumer", "out", "--to", "kafka://"+brokers+"/articles")
	var got []string
	for line := range strings.Lines(succeeds(t, t.TempDir(), kcat, "-Cq", "-c", "5", "-b", brokers, "-t", "articles", "-f", `%k %s\n`)) {
		key, value, _ := strings.Cut(line, " ")
		equal(t, "key", key, articleIn(t, []byte(value)).GetUid())
		got = append(got, articleIDIn(t, []byte(value)))
	}
	slices.Sort(got)
	equal(t, "articles", fmt.Sprint(got), fmt.Sprint(want))
}

func TestTableFollowsUpdatesAndRetractionsFromItsOwnPosition(t *testing.T) {
	d := startDaemon(t, serve(t, siteOf(pages{
		"/goes":    retold("Hive", about("hive", "b")),
		"/changes": retold("Honey'); DROP TABLE x; --", about("honey wool", "f"), published("2024-03-01T10:00:00Z")),
	})))
	p := startPostgres(t)
	p.ask(`CREATE SCHEMA news`)
	args := []string{"--consumer", "out", "--to", p.url() + "&table=news.bees"}
	const rows = `SELECT concat_ws(' ', headline, revision, published_at AT TIME ZONE 'UTC') FROM news.bees ORDER BY url`
	d.crawl(&settings{TopicFile: beeTopic})
	d.forward(0, args...)
	equal(t, "at first", fmt.Sprint(p.ask(rows)), "[Honey'); DROP TABLE x; -- 1 2024-03-01 10:00:00 Hive 1]")

	furrow(t, "reclassify", "--server", d.address, "--topic", writeFile(t, "t.yaml", "name: bees\nterms: [honey, wool]"))
	furrow(t, "consumers", "remove", "out", "--server", d.address) // as if no acknowledgement had arrived
	contains(t, d.forward(0, args...), "furrow_cursors", "sent 2 events")
	const changed = "[Honey'); DROP TABLE x; -- 2 2024-03-01 10:00:00]"
	equal(t, "afterwards", fmt.Sprint(p.ask(rows)), changed)

	p.ask(`DELETE FROM news.bees`)
	furrow(t, "consumers", "reset", "out", "--server", d.address)
	d.forward(0, args...)
	equal(t, "a reset counts before the table's position", fmt.Sprint(p.ask(rows)), changed)

	p.ask(`DROP TABLE news.bees`)
	furrow(t, "consumers", "reset", "out", "--server", d.address)
	d.forward(0, args...)
	equal(t, "filled again", fmt.Sprint(p.ask(rows)), changed)
}

func TestTwoDatabasesShareATableAndADeletedCrawlLeavesIt(t *testing.T) {
	w := serve(t, pages{"/a": story("North"), "/b": story("South")})
	north, south, p := startDaemon(t, w), startDaemon(t, w), startPostgres(t)
	const rows = `SELECT id || ' ' || headline FROM furrow_articles ORDER BY headline`
	north.crawl(&settings{Name: "c", Seeds: []string{home + "/a"}})
	south.crawl(&settings{Name: "c", Seeds: []string{home + "/b"}})
	north.forward(0, "--consumer", "north", "--to", p.url(), "--crawl", "c")
	south.forward(0, "--consumer", "south", "--to", p.url())
	equal(t, "rows", fmt.Sprint(p.ask(rows)), "[1 North 1 South]")

	furrow(t, "delete", "c", "--server", north.address)
	north.forward(0, "--consumer", "north", "--to", p.url(), "--crawl", "c")
	equal(t, "rows", fmt.Sprint(p.ask(rows)), "[1 South]")
}

func TestTableHasLabelsAndTimesAndNamesStoriesAndOriginalsAcrossDatabases(t *testing.T) {
	site := func(name, date string) pages {
		text := prose(name, 4)
		return pages{"/a": retold(name, text, published(date)), "/copy": retold(name, text, published(date))}
	}
	p := startPostgres(t)
	for name, date := range map[string]string{"North": "2024-03-01", "South": "2024-03-01T10:00:00Z"} {
		d := startDaemon(t, alsoServe(t, site(name, date)))
		d.crawl(&settings{Seeds: []string{home + "/a", home + "/copy"}, SeedLabels: []*furrowv1.SeedLabels{
			{Seed: home + "/a", Labels: map[string]string{"desk": `"` + name}},
			{Seed: home + "/copy", Labels: map[string]string{"desk": `"` + name}},
		}})
		d.forward(0, "--consumer", name, "--to", p.url(), "--duplicates")
	}
	equal(t, "copies with their originals", fmt.Sprint(p.ask(`SELECT concat_ws(' ', copy.headline, original.labels ->> 'desk',
		copy.published_time_known, copy.story = original.uid AND original.story = original.uid)
		FROM furrow_articles copy JOIN furrow_articles original ON original.uid = copy.duplicate_of_uid ORDER BY 1`)),
		`[North "North f t South "South t t]`)
}

func TestRowsFollowTheirStoryWhenItIsMergedIntoAnother(t *testing.T) {
	const (
		fire  = "Firefighters from Oakham spent Tuesday night at a blaze in the Harlow grain silo, where 400 tonnes of barley burned. "
		trial = "Magistrates in Leicester remanded Peter Quill, aged 52, on charges of arson and insurance fraud against Norwich Mutual. "
	)
	report := func(headline, text string) string {
		return retold(headline, "<p>"+strings.Repeat(text, 4)+"</p>", published("2024-03-01T10:00:00Z"))
	}
	d, p := startDaemon(t, serve(t, pages{
		"/fire": report("Harlow silo burns", fire), "/trial": report("Peter Quill remanded", trial),
		"/both": report("Peter Quill remanded after Harlow silo burns", fire+trial),
	})), startPostgres(t)
	storiesAfter := func(paths ...string) string {
		for _, path := range paths {
			d.crawl(&settings{Name: path[1:], Seeds: []string{home + path}})
		}
		d.forward(0, "--consumer", "out", "--to", p.url())
		return fmt.Sprint(p.ask(`SELECT count(*)::text FROM furrow_articles GROUP BY story`))
	}
	equal(t, "sizes of the stories", storiesAfter("/fire", "/trial"), "[1 1]")
	equal(t, "sizes after a report of both", storiesAfter("/both"), "[3]")
}

func TestTableIsFilledBehindPgBouncerAndAWrongOptionIsNamed(t *testing.T) {
	d, p := startDaemon(t, serve(t, newsSite(3))), startPostgres(t)
	pooled := p.pooledURL()
	for _, name := range []string{"first", "second"} {
		d.crawl(&settings{Name: name})
		d.forward(0, "--consumer", "out", "--to", pooled+"&keepalives_idle=30&gssencmode=disable", "--duplicates")
	}
	equal(t, "rows", len(p.ask(`SELECT uid FROM furrow_articles`)), 6)
	for to, want := range map[string]string{
		p.url() + "&keepalive=1":                       "correct that option",
		p.url() + "&statement_timeout=soon":            "correct that option",
		pooled + "&search_path=news":                   "unsupported startup parameter",
		strings.Replace(pooled, password, "wrong1", 1): "authentication failed",
	} {
		contains(t, d.forward(1, "--consumer", "out", "--to", to), want)
	}
}

func TestTableThatIsKeyedByIDIsCarriedOverWhole(t *testing.T) {
	d := startDaemon(t, serve(t, siteOf(pages{
		"/goes": retold("Hive", about("hive", "b")), "/changes": retold("Honey", about("honey wool", "f")),
	})))
	other := startDaemon(t, alsoServe(t, siteOf(pages{"/a": story("Other")})))
	p := startPostgres(t)
	args := []string{"--consumer", "out", "--to", p.url()}
	const rows = `SELECT concat_ws(' ', headline, revision, note, uid = id, labels) FROM furrow_articles ORDER BY headline`
	d.crawl(&settings{TopicFile: beeTopic})
	d.forward(0, args...)
	p.ask(`ALTER TABLE furrow_articles DROP uid, DROP duplicate_of_uid, DROP story, DROP labels, DROP published_time_known,
		ADD PRIMARY KEY (id), ADD story text`)
	p.ask(`UPDATE furrow_articles SET story = 'mine'`)
	p.ask(`CREATE TABLE likes (article text REFERENCES furrow_articles)`)
	contains(t, d.forward(1, args...), "drop any foreign key")
	p.ask(`DROP TABLE likes`)
	contains(t, d.forward(1, args...), `"story"`, "rename any of your own")
	p.ask(`ALTER TABLE furrow_articles RENAME story TO note`)

	other.crawl(&settings{})
	other.forward(0, "--consumer", "other", "--to", p.url())
	equal(t, "beside another database's", fmt.Sprint(p.ask(rows)), "[Hive 1 mine t Honey 1 mine t Other 1 f {}]")
	furrow(t, "reclassify", "--server", d.address, "--topic", writeFile(t, "t.yaml", "name: bees\nterms: [honey, wool]"))
	contains(t, d.forward(0, args...), "sent 2 events")
	equal(t, "after changes", fmt.Sprint(p.ask(rows)), "[Honey 2 mine f {} Other 1 f {}]")
}

func TestChatIsSparedTheArticlesOfADeletedCrawl(t *testing.T) {
	d, hook, chat := startDaemon(t, serve(t, newsSite(2))), startReceiver(t, nil), startReceiver(t, nil)
	forward := func() {
		d.forward(0, "--consumer", "hook", "--changes", "--to", hook.url())
		d.forward(0, "--consumer", "chat", "--changes", "--to", chat.url(), "--slack")
	}
	uid := d.crawl(&settings{Name: "c"})[0].GetUid()
	forward()
	furrow(t, "delete", "c", "--server", d.address)
	forward()
	equal(t, "posts to the webhook and the chat", fmt.Sprint(len(hook.all()), len(chat.all())), "4 2")
	equal(t, "the first one's id", hook.all()[0].id, "evt_"+uid+"_1_new")
}

func TestLibrariesOfOutputsStayOutOfTheCoordinatorAndThePlugins(t *testing.T) {
	packages := succeeds(t, ".", "go", "list", "-deps", "../../server/cmd/...", "../../plugins/cmd/...")
	contains(t, packages, "go-sqlite3")
	for _, library := range []string{"franz-go", "pgx", "parquet-go", "go-mail"} {
		equal(t, library+" is linked in", strings.Contains(packages, library), false)
	}
}

func TestForwarderWithoutADaemonFollowsALaterCrawl(t *testing.T) {
	w, r := serve(t, newsSite(2)), startReceiver(t, nil)
	db := filepath.Join(t.TempDir(), "test.db")
	crawl := []string{"crawl", "--db", db, "--proxy", w.URL, "--topic", "any", "--delay", "0", "--seed", home, "--name"}
	furrow(t, append(crawl, "first")...)
	launch(t, []string{"FURROW_WEBHOOK_SECRET=" + webhookSecret, "FURROW_FORWARD_TO=" + r.url()},
		filepath.Join(bin, "furrow"), "forward", "--db", db, "--consumer", "out", "--follow", "--duplicates")
	eventually(t, "the first crawl's articles arrive", func() bool { return len(r.articleIDs()) == 2 })
	furrow(t, append(crawl, "second")...)
	eventually(t, "the second's arrive", func() bool { return len(r.articleIDs()) == 4 })
}
