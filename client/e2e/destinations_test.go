package e2e

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl/scram"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

const (
	webhookSecret = "whsec_c2VjcmV0LW9mLXRoZS10ZXN0cw=="
	// password opens every destination. It is in a webhook's path.
	password = "hunter2-of-the-tests"
)

// destination is a system that `furrow forward` sends to.
type destination interface {
	url() string
	kill()
	start()
	// articleIDs lists what has arrived, in order.
	articleIDs() []string
}

func articleIn(t testing.TB, line []byte) *furrowv1.Article {
	return decode[furrowv1.StreamArticlesResponse](t, string(line))[0].GetArticle()
}

func articleIDIn(t testing.TB, line []byte) string { return articleIn(t, line).GetId() }

// post is a request that a receiver got.
type post struct {
	id, body string
	request
}

// receiver takes webhooks, and checks their signatures.
type receiver struct {
	t       testing.TB
	address string
	// answer may be nil.
	answer func(post) http.HandlerFunc
	server *httptest.Server
	mu     sync.Mutex
	posts  []post
}

func startReceiver(t testing.TB, answer func(post) http.HandlerFunc) *receiver {
	r := &receiver{t: t, address: "127.0.0.1:0", answer: answer}
	r.start()
	t.Cleanup(r.kill)
	return r
}

func (r *receiver) start() {
	listener, err := net.Listen("tcp", r.address)
	check(r.t, err)
	r.address = listener.Addr().String()
	r.server = &httptest.Server{Listener: listener, Config: &http.Server{Handler: r}}
	r.server.Start()
}

func (r *receiver) kill() {
	r.server.CloseClientConnections()
	r.server.Close()
}

func (r *receiver) url() string { return "http://" + r.address + "/hooks/" + password }

func (r *receiver) ServeHTTP(out http.ResponseWriter, in *http.Request) {
	body, err := io.ReadAll(in.Body)
	if err != nil {
		return
	}
	verifier, _ := standardwebhooks.NewWebhook(webhookSecret)
	if verifier.Verify(body, in.Header) != nil {
		out.WriteHeader(http.StatusUnauthorized)
		return
	}
	p := post{id: in.Header.Get("Webhook-Id"), body: string(body), request: requestOf(in)}
	r.mu.Lock()
	r.posts = append(r.posts, p)
	r.mu.Unlock()
	if r.answer != nil {
		r.answer(p)(out, in)
	}
}

func (r *receiver) all() []post {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.posts)
}

// articleIDs drops a repeat by its id, as a receiver should.
func (r *receiver) articleIDs() (ids []string) {
	for _, p := range slices.CompactFunc(r.all(), func(a, b post) bool { return a.id == b.id }) {
		ids = append(ids, articleIDIn(r.t, []byte(p.body)))
	}
	return ids
}

// kafkaBroker has TLS, a user, and a topic of one partition that outlasts a restart.
type kafkaBroker struct {
	t                 testing.TB
	cert, key, folder string
	port              int
	cluster           *kfake.Cluster
}

func startKafka(t testing.TB) *kafkaBroker {
	k := &kafkaBroker{t: t, folder: t.TempDir()}
	k.cert, k.key = certificate(t)
	k.start()
	check(t, k.cluster.CreateTopic("articles", 1, map[string]string{"max.message.bytes": "20000"}))
	t.Cleanup(k.kill)
	return k
}

func (k *kafkaBroker) start() {
	pair, err := tls.LoadX509KeyPair(k.cert, k.key)
	check(k.t, err)
	k.cluster, err = kfake.NewCluster(kfake.Ports(k.port), kfake.DataDir(k.folder),
		kfake.TLS(&tls.Config{Certificates: []tls.Certificate{pair}}),
		kfake.EnableSASL(), kfake.Superuser("SCRAM-SHA-256", "furrow", password))
	check(k.t, err)
	_, err = fmt.Sscanf(k.cluster.ListenAddrs()[0], "127.0.0.1:%d", &k.port)
	check(k.t, err)
}

func (k *kafkaBroker) kill() { k.cluster.Close() }

func (k *kafkaBroker) url() string {
	return fmt.Sprintf("kafka://furrow:%s@127.0.0.1:%d/articles?sasl=scram-sha-256&ca=%s", password, k.port, k.cert)
}

func (k *kafkaBroker) records() (records []*kgo.Record) {
	reader, err := kgo.NewClient(kgo.SeedBrokers(k.cluster.ListenAddrs()...), kgo.ConsumeTopics("articles"),
		kgo.DialTLSConfig(trusting(k.t, k.cert)), kgo.SASL(scram.Auth{User: "furrow", Pass: password}.AsSha256Mechanism()))
	check(k.t, err)
	defer reader.Close()
	for end := k.cluster.PartitionInfo("articles", 0).HighWatermark; int64(len(records)) < end; {
		fetches := reader.PollFetches(limited(k.t))
		check(k.t, fetches.Err())
		records = append(records, fetches.Records()...)
	}
	return records
}

// articleIDs drops a repeat by its id, since brokers know only those of one run of the forwarder.
func (k *kafkaBroker) articleIDs() (ids []string) {
	seen := map[string]bool{}
	for _, record := range k.records() {
		if seen[string(record.Headers[0].Value)] {
			continue
		}
		seen[string(record.Headers[0].Value)] = true
		equal(k.t, "key", string(record.Key), articleIn(k.t, record.Value).GetUid())
		ids = append(ids, articleIDIn(k.t, record.Value))
	}
	return ids
}

// natsBroker has TLS and a user, and takes messages of up to 20 kB.
type natsBroker struct {
	*broker
	cert string
}

func startNATS(t testing.TB) *natsBroker {
	cert, key := certificate(t)
	return &natsBroker{cert: cert, broker: startBroker(t, "--config", writeFile(t, "nats.conf", "max_payload: 20000"),
		"--user", "furrow", "--pass", password, "--tls", "--tlscert", cert, "--tlskey", key)}
}

func (n *natsBroker) kill() { halt(n.process, syscall.SIGKILL) }

func (n *natsBroker) url() string {
	return fmt.Sprintf("nats://furrow:%s@127.0.0.1:%s/news.farm?ca=%s", password, n.port, n.cert)
}

func (n *natsBroker) connect() *nats.Conn {
	conn, err := nats.Connect(n.broker.url(), nats.UserInfo("furrow", password), nats.RootCAs(n.cert))
	check(n.t, err)
	return conn
}

func (n *natsBroker) articleIDs() (ids []string) {
	conn := n.connect()
	defer conn.Close()
	js, err := jetstream.New(conn)
	check(n.t, err)
	stream, err := js.Stream(limited(n.t), "news_farm")
	if err != nil {
		return nil
	}
	for i := range stream.CachedInfo().State.LastSeq {
		message, err := stream.GetMsg(limited(n.t), i+1)
		check(n.t, err)
		ids = append(ids, articleIDIn(n.t, message.Data))
		equal(n.t, "subject", message.Subject, "news.farm."+articleIn(n.t, message.Data).GetUid())
	}
	return ids
}

// database is a PostgreSQL server on a Unix socket.
type database struct {
	t                testing.TB
	programs, folder string
	process          *exec.Cmd
}

func startPostgres(t testing.TB) *database {
	debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/postgres")
	p := &database{t: t, programs: filepath.Dir(needsProgram(t, append(debian, "postgres")...))}
	var err error
	p.folder, err = os.MkdirTemp("/tmp", "pg") // short enough for a socket, and open to the server's user
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(p.folder) })
	check(t, os.Chmod(p.folder, 0o777))
	check(t, os.WriteFile(filepath.Join(p.folder, "password"), []byte(password), 0o644))
	made := finish(p.command("initdb", "--no-sync", "--no-locale", "-E", "UTF8", "-U", "furrow",
		"-A", "scram-sha-256", "--pwfile", "password", "data"))
	if made.code != 0 {
		t.Fatal(made.stderr)
	}
	p.start()
	t.Cleanup(p.kill)
	return p
}

func (p *database) command(program string, args ...string) *exec.Cmd {
	if !filepath.IsAbs(program) {
		program = filepath.Join(p.programs, program)
	}
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = p.folder, &transcript{}, &transcript{}
	if os.Geteuid() == 0 { // PostgreSQL does not run as root
		const nobody = 65534
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return cmd
}

func (p *database) start() {
	p.process = p.command("postgres", "-D", "data", "-k", p.folder, "-h", "", "-F")
	check(p.t, p.process.Start())
	logs(p.t, p.process, "ready to accept connections")
}

// kill is an immediate shutdown, which the next start takes for a crash.
func (p *database) kill() { halt(p.process, syscall.SIGQUIT) }

func (p *database) url() string {
	return "postgres://furrow:" + password + "@/postgres?host=" + p.folder
}

// pooledURL starts PgBouncer in transaction mode, with one session for all its clients.
func (p *database) pooledURL() string {
	for name, text := range map[string]string{
		"users": `"furrow" "` + password + `"`,
		"pool.ini": fmt.Sprintf("[databases]\npostgres = host=%s\n[pgbouncer]\nunix_socket_dir = %[1]s\nlisten_port = 6432\n"+
			"pool_mode = transaction\ndefault_pool_size = 1\nauth_type = scram-sha-256\nauth_file = users\n", p.folder),
	} {
		check(p.t, os.WriteFile(filepath.Join(p.folder, name), []byte(text), 0o644))
	}
	pooler := p.command(needsProgram(p.t, "pgbouncer", "/usr/sbin/pgbouncer"), "pool.ini")
	check(p.t, pooler.Start())
	p.t.Cleanup(func() { halt(pooler, syscall.SIGKILL) })
	logs(p.t, pooler, "process up")
	return p.url() + "&port=6432"
}

// ask runs a statement, and returns its one column.
func (p *database) ask(statement string) []string {
	p.t.Helper()
	conn, err := pgx.Connect(limited(p.t), p.url())
	check(p.t, err)
	defer func() { _ = conn.Close(context.Background()) }()
	rows, _ := conn.Query(limited(p.t), statement)
	values, err := pgx.CollectRows(rows, pgx.RowTo[string])
	check(p.t, err)
	return values
}

// logWrites has every write to the articles' table noted, since a second one would leave no trace there.
func (p *database) logWrites() {
	for statement := range strings.SplitSeq(`CREATE TABLE writes (n serial, id text)
		CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO writes (id) VALUES (NEW.id); RETURN NULL; END'
		CREATE TRIGGER note AFTER INSERT OR UPDATE ON furrow_articles FOR EACH ROW EXECUTE FUNCTION note()
		ALTER TABLE furrow_articles ADD CHECK (length(text) < 20000)`, "\n") {
		p.ask(statement)
	}
}

func (p *database) articleIDs() []string { return p.ask(`SELECT id FROM writes ORDER BY n`) }
