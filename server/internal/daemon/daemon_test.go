package daemon

import (
	"bufio"
	"context"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

const token = "0123456789abcdef"

func quiet() *slog.Logger { return slog.New(slog.DiscardHandler) }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}

func newConfig(t testing.TB) Config {
	folder, err := os.MkdirTemp("", "daemon") // a test's own folder can be too long a path for a socket
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	return Config{
		DB:     filepath.Join(folder, "test.db"),
		Access: Access{Listen: "unix:" + filepath.Join(folder, "s"), MaxRequestBytes: 1 << 20},
	}
}

// ask makes a call without a token, once something listens at the address.
func ask(t testing.TB, address string) error {
	conn, err := grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()))
	check(t, err)
	defer func() { _ = conn.Close() }()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	_, err = furrowv1.NewCrawlerServiceClient(conn).ListCrawls(ctx, &furrowv1.ListCrawlsRequest{}, grpc.WaitForReady(true))
	return err
}

// start returns when the coordinator answers.
func start(t *testing.T, config Config) (stop func() error) {
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error, 1)
	go func() { done <- Run(ctx, config, quiet()) }()
	stop = sync.OnceValue(func() error {
		cancel()
		return <-done
	})
	t.Cleanup(func() { _ = stop() })
	if err := ask(t, config.Listen); status.Code(err) == codes.DeadlineExceeded {
		t.Fatal("it does not answer: ", stop())
	}
	return stop
}

// startPrivate returns the address that the command is given, or else the error. finish ends the command.
func startPrivate(t *testing.T, config Config, use Use) (address string, finish func() error) {
	lifeline, command := io.Pipe()
	replies, reply := io.Pipe()
	done := make(chan error, 1)
	go func() {
		done <- RunPrivate(context.Background(), config, Private{Use: use, Lifeline: lifeline, Reply: reply}, quiet())
		_ = reply.Close()
	}()
	finish = sync.OnceValue(func() error {
		_ = command.Close()
		return <-done
	})
	t.Cleanup(func() { _ = finish() })
	line, _ := bufio.NewReader(replies).ReadString('\n')
	return strings.TrimSpace(line), finish
}

func TestOneCoordinatorAtATimeHoldsADatabase(t *testing.T) {
	t.Parallel()
	config := newConfig(t)
	stop := start(t, config)
	wantError(t, Run(t.Context(), config, quiet()), "held by the coordinator at "+config.Listen)
	_, err := Restore("backup.db", config.DB)
	wantError(t, err, "stop that first")
	check(t, stop())
	check(t, start(t, config)())
}

func TestOwnUsersCommandsNeedNoToken(t *testing.T) {
	t.Parallel()
	config := newConfig(t)
	config.Tokens.Full = []string{token}
	start(t, config)
	if err := ask(t, config.Listen); status.Code(err) != codes.Unauthenticated {
		t.Errorf("the public address answers %v", err)
	}
	address, _ := startPrivate(t, Config{DB: config.DB}, Crawling)
	check(t, ask(t, address))
}

func TestCommandIsRefusedASettingThatTheCoordinatorLacks(t *testing.T) {
	t.Parallel()
	config := newConfig(t)
	start(t, config)
	config.AllowPrivate = true
	_, finish := startPrivate(t, config, Reading)
	wantError(t, finish(), "a different --allow-private")
}

func TestPrivateCoordinatorIsSharedWithStreamsAndEndsWithItsCommand(t *testing.T) {
	t.Parallel()
	config := newConfig(t)
	address, finish := startPrivate(t, config, Crawling)
	check(t, ask(t, address))
	if shared, _ := startPrivate(t, config, Streaming); shared != address {
		t.Errorf("a reader is sent to %q, and not to %q", shared, address)
	}
	check(t, finish())
	if _, err := os.Stat(strings.TrimPrefix(address, "unix:")); !os.IsNotExist(err) {
		t.Errorf("the socket is left: %v", err)
	}
}

func TestSomebodysOwnFileIsLeftAlone(t *testing.T) {
	config := newConfig(t)
	check(t, os.WriteFile(config.DB, []byte("my notes"), 0o600))
	wantError(t, Run(t.Context(), config, quiet()), "test.db")
	content, _ := os.ReadFile(config.DB)
	beside, _ := os.ReadDir(filepath.Dir(config.DB))
	if string(content) != "my notes" || len(beside) != 1 {
		t.Errorf("it holds %q, among %v", content, beside)
	}
}

func TestOnlyADeadSocketIsReplaced(t *testing.T) {
	address := newConfig(t).Listen
	first, _, err := listen("--listen", address)
	check(t, err)
	_, _, err = listen("--listen", address)
	wantError(t, err, "give --listen a free")

	first.(*net.UnixListener).SetUnlinkOnClose(false) // as after a kill
	check(t, first.Close())
	second, _, err := listen("--listen", address)
	check(t, err)
	check(t, second.Close())
}

func TestALiveSocketThatCannotBeDialledIsLeftAlone(t *testing.T) {
	address := newConfig(t).Listen
	other, err := net.ListenPacket("unixgram", strings.TrimPrefix(address, "unix:"))
	check(t, err)
	defer func() { _ = other.Close() }()
	_, _, err = listen("--listen", address)
	wantError(t, err, "give --listen a free")
}

func TestFailedListenerClosesThoseBeforeIt(t *testing.T) {
	config := newConfig(t)
	config.HTTP = config.Listen
	_, err := openListeners(config)
	wantError(t, err, "give --http a free")
	config.HTTP = ""
	l, err := openListeners(config)
	check(t, err)
	l.close()
}

func TestPrivateSocketNeedsAFolderThatOthersCannotEnter(t *testing.T) {
	t.Setenv("TMPDIR", filepath.Dir(newConfig(t).DB))
	address, err := privateSocket("a.db")
	check(t, err)
	folder := filepath.Dir(strings.TrimPrefix(address, "unix:"))
	check(t, os.Chmod(folder, 0o755))
	_, err = privateSocket("a.db")
	wantError(t, err, "is not yours alone")
}

func TestPrivateCoordinatorStaysUntilItsLastCommandEnds(t *testing.T) {
	t.Parallel()
	config := newConfig(t)
	lifeline, owner := io.Pipe()
	replies, reply := io.Pipe()
	go func() {
		_ = RunPrivate(t.Context(), config, Private{Use: Reading, Lifeline: lifeline, Reply: reply}, quiet())
		_ = reply.Close()
	}()
	lines := bufio.NewScanner(replies)
	lines.Scan()
	address, finish := startPrivate(t, config, Crawling)
	check(t, owner.Close())
	if lines.Scan(); !strings.HasPrefix(lines.Text(), "staying") {
		t.Fatalf("its own command is told %q", lines.Text())
	}
	check(t, ask(t, address))
	check(t, finish())
	path, err := realPath(config.DB)
	check(t, err)
	lock, err := tryLock(path)
	check(t, err)
	check(t, lock.release())
}

func TestAStreamsCoordinatorMakesWayForFurrowd(t *testing.T) {
	t.Parallel()
	config := newConfig(t)
	startPrivate(t, config, Streaming)
	check(t, start(t, config)())
}

func TestACrawlIsRefusedAnotherCrawlsSettings(t *testing.T) {
	t.Parallel()
	config := newConfig(t)
	config.AllowPrivate = true
	startPrivate(t, config, Crawling)
	config.AllowPrivate = false
	_, finish := startPrivate(t, config, Crawling)
	wantError(t, finish(), "give both the same")
}
