package e2e

import (
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nkeys"
	"google.golang.org/protobuf/types/known/durationpb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// broker is a nats-server.
type broker struct {
	t       testing.TB
	port    string
	flags   []string
	process *exec.Cmd
}

func startBroker(t testing.TB, flags ...string) *broker {
	b := &broker{t: t, port: "-1", flags: append([]string{"--jetstream", "--store_dir", t.TempDir(), "--addr", "127.0.0.1"}, flags...)}
	b.start()
	return b
}

func (b *broker) start() {
	b.process = launch(b.t, nil, needsProgram(b.t, "nats-server", "/usr/sbin/nats-server"), append(b.flags, "--port", b.port)...)
	b.port = logs(b.t, b.process, `client connections on 127.0.0.1:(\d+)`)
	logs(b.t, b.process, "Server is ready")
}

func (b *broker) url() string { return "nats://127.0.0.1:" + b.port }

func startWorker(t testing.TB, w *web, flags ...string) *exec.Cmd {
	worker := launch(t, nil, filepath.Join(bin, "furrowd"), append([]string{"worker", "--proxy", w.URL, "--concurrency", "8"}, flags...)...)
	logs(t, worker, "msg=working")
	return worker
}

// manyHosts has stories on several hosts, each with a part that robots.txt closes.
func manyHosts(hosts, stories int) (site pages, seeds []string) {
	site = pages{}
	for h := range hosts {
		host, hrefs := fmt.Sprintf("http://host%d.test", h), []string{"/closed"}
		for i := range stories {
			hrefs = append(hrefs, fmt.Sprint("/story/", i))
		}
		site[host+"/"], site[host+"/robots.txt"], seeds = links(hrefs...), "User-agent: *\nDisallow: /closed"+noSitemap, append(seeds, host)
	}
	site["*"] = byRequest(func(r *http.Request) any {
		return story("Story " + r.Host + r.URL.Path)
	})
	return site, seeds
}

// essence is what must not depend on where a page was harvested.
func essence(articles []*furrowv1.Article) string {
	var all []string
	for _, a := range articles {
		all = append(all, fmt.Sprintln(a.GetUrl(), a.GetHeadline(), a.GetText(), a.GetSummary(), a.GetLanguage(), a.GetRelevance(), a.GetPlugins()))
	}
	slices.Sort(all)
	return strings.Join(all, "")
}

func TestThreeWorkersFindWhatOneMachineDoesThroughAKillAndARestartOfNATS(t *testing.T) {
	const hosts, stories, delay = 12, 15, 200 * time.Millisecond
	site, seeds := manyHosts(hosts, stories)
	alone := startDaemon(t, serve(t, site)).crawl(&settings{Seeds: seeds})
	equal(t, "articles of one machine", len(alone), hosts*stories)

	site, answers := withQuota(site)
	w, unused, nats := alsoServe(t, site), alsoServe(t, nil), startBroker(t)
	d := startDaemon(t, unused, "--nats", nats.url())
	doomed := startWorker(t, w, "--nats", nats.url())
	name := d.begin(&settings{Seeds: seeds, Delay: durationpb.New(delay)})
	answers.allow(10)
	d.waitForArticles(name, 10)
	second := startWorker(t, w, "--nats", nats.url())
	third := startWorker(t, w, "--nats", nats.url())
	answers.allow(30)
	d.waitForArticles(name, 30)
	halt(doomed, syscall.SIGKILL)
	answers.allow(60)
	d.waitForArticles(name, 70)
	halt(nats.process, syscall.SIGKILL)
	for _, process := range []*exec.Cmd{d.process, second, third} {
		logs(t, process, "lost NATS")
	}
	answers.lift()
	nats.start()

	equal(t, "state", d.wait(name).GetState(), furrowv1.CrawlState_CRAWL_STATE_FINISHED)
	equal(t, "the same articles", essence(d.articles(nil)) == essence(alone), true)
	for _, host := range seeds {
		if gap := shortestGap(w.requests(host + "/")); gap < delay {
			t.Errorf("two requests to %s were %v apart", host, gap)
		}
	}
	equal(t, "requests that robots.txt forbids", len(w.requests("/closed")), 0)
	equal(t, "requests by the coordinator itself", len(unused.requests("")), 0)
}

func TestWorkersOutliveTheirCoordinator(t *testing.T) {
	site, seeds := manyHosts(4, 15)
	site, answers := withQuota(site)
	answers.allow(20)
	w, nats := serve(t, site), startBroker(t)
	d := startDaemon(t, w, "--nats", nats.url())
	worker := startWorker(t, w, "--nats", nats.url())
	name := d.begin(&settings{Seeds: seeds})
	d.waitForArticles(name, 10)
	d.stop(syscall.SIGKILL)
	answers.lift()
	d.start()
	d.wait(name)
	equal(t, "articles", len(d.articles(nil)), 60)
	equal(t, "exit status of the worker on SIGTERM", halt(worker, syscall.SIGTERM).code, 0)
}

func TestALateResultChangesNothing(t *testing.T) {
	met, proceed := make(chan struct{}), make(chan struct{})
	stale := byRequest(func(*http.Request) any {
		close(met)
		<-proceed
		return story("The stale version")
	})
	w, nats := serve(t, pages{"/": inTurn(stale, story("The later version"))}), startBroker(t)
	d := startDaemon(t, w, "--nats", nats.url())
	frozen := startWorker(t, w, "--nats", nats.url())
	name := d.begin(&settings{Timeout: durationpb.New(patience)})
	<-met
	check(t, frozen.Process.Signal(syscall.SIGSTOP))
	close(proceed)
	startWorker(t, w, "--nats", nats.url())
	d.wait(name)
	check(t, frozen.Process.Signal(syscall.SIGCONT))
	halt(frozen, syscall.SIGTERM)
	articles := d.articles(nil)
	equal(t, "articles", len(articles), 1)
	equal(t, "headline", articles[0].GetHeadline(), "The later version")
}

func TestAWorkerWithoutThePluginsSaysSoAndTakesNoWork(t *testing.T) {
	w, nats := serve(t, newsSite(5)), startBroker(t)
	d, idle := startDaemon(t, w, "--nats", nats.url()), alsoServe(t, nil)
	lacking := startWorker(t, idle, "--nats", nats.url())
	name := d.begin(&settings{Classifier: new("test-classifier")})
	logs(t, lacking, "lacks the classifier test-classifier")
	eventually(t, "the crawl warns", func() bool { return strings.Contains(fmt.Sprint(d.get(name).GetWarnings()), "takes no work") })
	startWorker(t, w, "--nats", nats.url(), "--plugin-dir", pluginDir)
	d.wait(name)
	equal(t, "articles", len(d.articles(nil)), 5)
	equal(t, "requests by the worker that lacks it", len(idle.requests("")), 0)
}

func TestAResultLargerThanAMessageArrives(t *testing.T) {
	w := serve(t, pages{"/": retold("A long read", prose("long", 1000))})
	nats := startBroker(t, "--config", writeFile(t, "nats.conf", "max_payload: 8192"))
	startWorker(t, w, "--nats", nats.url())
	found := startDaemon(t, w, "--nats", nats.url()).crawl(&settings{})
	equal(t, "words", len(strings.Fields(found[0].GetText())), 31000)
}

func TestNATSWithAPasswordAndTLS(t *testing.T) {
	w := serve(t, newsSite(3))
	cert, key := certificate(t)
	nats := startBroker(t, "--user", "furrow", "--pass", "s3cret", "--tlsverify", "--tlscert", cert, "--tlskey", key, "--tlscacert", cert)
	as := func(password string, flags ...string) []string {
		return append([]string{"--nats", "tls://furrow:" + password + "@127.0.0.1:" + nats.port, "--nats-cert", cert, "--nats-key", key}, flags...)
	}
	for cause, flags := range map[string][]string{"Authorization": as("guess", "--nats-ca", cert), "certificate": as("s3cret")} {
		r := finish(command(t, "furrowd", append(flags, "worker")...))
		contains(t, r.stderr, cause, "check --nats")
		equal(t, "a password is shown", strings.Contains(r.stderr, "guess") || strings.Contains(r.stderr, "s3cret"), false)
	}
	startWorker(t, w, as("s3cret", "--nats-ca", cert)...)
	equal(t, "articles", len(startDaemon(t, w, as("s3cret", "--nats-ca", cert)...).crawl(&settings{})), 3)
}

func TestNATSWithACredentialsFile(t *testing.T) {
	w := serve(t, newsSite(3))
	pair := func(create func() (nkeys.KeyPair, error)) (nkeys.KeyPair, string) {
		keys, err := create()
		check(t, err)
		public, err := keys.PublicKey()
		check(t, err)
		return keys, public
	}
	sign := func(claims jwt.Claims, by nkeys.KeyPair) string {
		token, err := claims.Encode(by)
		check(t, err)
		return token
	}
	operator, operatorID := pair(nkeys.CreateOperator)
	account, accountID := pair(nkeys.CreateAccount)
	_, systemID := pair(nkeys.CreateAccount)
	user, userID := pair(nkeys.CreateUser)
	rights := jwt.NewAccountClaims(accountID)
	rights.Limits.JetStreamLimits = jwt.JetStreamLimits{MemoryStorage: jwt.NoLimit, Streams: jwt.NoLimit, Consumer: jwt.NoLimit}
	nats := startBroker(t, "--config", writeFile(t, "nats.conf", fmt.Sprintf("operator: %q\nsystem_account: %s\nresolver: MEMORY\nresolver_preload: {%[2]s: %q, %s: %q}",
		sign(jwt.NewOperatorClaims(operatorID), operator), systemID, sign(jwt.NewAccountClaims(systemID), operator), accountID, sign(rights, operator))))
	seed, err := user.Seed()
	check(t, err)
	credentials, err := jwt.FormatUserConfig(sign(jwt.NewUserClaims(userID), account), seed)
	check(t, err)

	contains(t, finish(command(t, "furrowd", "worker", "--nats", nats.url())).stderr, "Authorization")
	flags := []string{"--nats", nats.url(), "--nats-creds", writeFile(t, "user.creds", string(credentials))}
	startWorker(t, w, flags...)
	equal(t, "articles", len(startDaemon(t, w, flags...).crawl(&settings{})), 3)
}

func TestTwoCoordinatorsCannotShareAName(t *testing.T) {
	w, nats := serve(t, nil), startBroker(t)
	startDaemon(t, w, "--nats", nats.url())
	contains(t, finish(command(t, "furrowd", "--listen", "127.0.0.1:0", "--nats", nats.url())).stderr, "give --nats-name another name")
	startDaemon(t, w, "--nats", nats.url(), "--nats-name", "second")
}
