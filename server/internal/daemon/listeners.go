package daemon

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/test/bufconn"

	"github.com/furrow/furrow/server/internal/api"
	"github.com/furrow/furrow/server/internal/crawl"
	"github.com/furrow/furrow/server/internal/dashboard"
	"github.com/furrow/furrow/server/internal/store"
)

// listeners are a coordinator's sockets, and the servers behind them.
type listeners struct {
	Access
	// certificate and tls are nil without TLS.
	certificate *certificate
	tls         *tls.Config
	// own is a socket for commands run by the coordinator's own user, who can read the database anyway.
	// It exists only if public asks for a token or a certificate. web is nil without a dashboard.
	public, own, web net.Listener
	ownAddress       string
	stoppers         []func()
}

// openListeners leaves none open if it fails.
func openListeners(config Config) (*listeners, error) {
	l := &listeners{Access: config.Access}
	if err := l.open(config.DB); err != nil {
		l.close()
		return nil, err
	}
	return l, nil
}

func (l *listeners) open(db string) (err error) {
	if l.TLSCert != "" || l.TLSKey != "" {
		l.certificate = &certificate{certFile: l.TLSCert, keyFile: l.TLSKey}
		l.tls = l.certificate.config()
		if err := l.certificate.load(); err != nil {
			return err
		}
	}
	l.public, l.ownAddress, err = listen("--listen", l.Listen)
	if err != nil {
		return err
	}
	if l.HTTP != "" {
		l.web, _, err = listen("--http", l.HTTP)
		if err != nil {
			return err
		}
	}
	if l.tls == nil && l.Tokens.Open() {
		return nil
	}
	l.ownAddress, err = privateSocket(db)
	if err != nil {
		return err
	}
	l.own, _, err = listen("TMPDIR", l.ownAddress)
	return err
}

func (l *listeners) close() {
	for _, listener := range []net.Listener{l.public, l.own, l.web} {
		if listener != nil {
			_ = listener.Close()
		}
	}
}

// serve returns a channel that gets the error of any server that stops.
func (l *listeners) serve(db *store.Store, crawls *crawl.Manager, log *slog.Logger) <-chan error {
	stopped := make(chan error, 4)
	serveAPI := func(listener net.Listener, tokens api.Tokens, options ...grpc.ServerOption) {
		server := api.NewServer(db, crawls, tokens, append(options, grpc.MaxRecvMsgSize(l.MaxRequestBytes))...)
		l.stoppers = append(l.stoppers, func() { stopGRPC(server) })
		go func() { stopped <- server.Serve(listener) }()
	}
	if l.tls == nil {
		serveAPI(l.public, l.Tokens)
	} else {
		serveAPI(l.public, l.Tokens, grpc.Creds(credentials.NewTLS(l.tls)))
	}
	log.Info("listening", "address", l.public.Addr().String())
	if l.own != nil {
		serveAPI(l.own, api.Tokens{})
	}
	if l.web == nil {
		return stopped
	}

	inside := bufconn.Listen(1 << 16)
	serveAPI(inside, l.Tokens)
	conn, _ := grpc.NewClient("passthrough:inside", // nothing here can be wrong
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		api.WithWholeReplies(),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) {
			return inside.DialContext(ctx)
		}))
	server := &http.Server{
		Handler: dashboard.New(dashboard.Config{
			API:             conn,
			Tokens:          l.Tokens,
			Hosts:           l.HTTPHosts,
			Metrics:         dashboard.Metrics(db, crawls),
			Outages:         crawls.Outages,
			MaxRequestBytes: l.MaxRequestBytes,
		}),
		TLSConfig:         l.tls.Clone(),
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelDebug),
	}
	l.stoppers = append(l.stoppers, func() { _, _ = server.Close(), conn.Close() })
	go func() {
		if l.tls == nil {
			stopped <- server.Serve(l.web)
		} else {
			stopped <- server.ServeTLS(l.web, "", "")
		}
	}()
	log.Info("serving the dashboard", "address", l.web.Addr().String())
	return stopped
}

func (l *listeners) stop() {
	for _, stop := range slices.Backward(l.stoppers) {
		stop()
	}
}

// stopGRPC lets short calls finish. Streams never do, and their clients resume from a cursor.
func stopGRPC(server *grpc.Server) {
	timer := time.AfterFunc(200*time.Millisecond, server.Stop)
	defer timer.Stop()
	server.GracefulStop()
}

// listen returns a listener, and the address at which a client on this machine finds it.
func listen(setting, address string) (net.Listener, string, error) {
	network, prefix := "tcp", ""
	if path, isSocket := strings.CutPrefix(address, "unix:"); isSocket {
		network, prefix = "unix", "unix:"
		address, _ = filepath.Abs(strings.TrimPrefix(path, "//"))
		removeDeadSocket(address)
	}
	listener, err := net.Listen(network, address)
	if err != nil {
		return nil, "", fmt.Errorf("%w: give %s a free HOST:PORT or unix:PATH", err, setting)
	}
	if tcp, ok := listener.Addr().(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		return listener, fmt.Sprintf("127.0.0.1:%d", tcp.Port), nil
	}
	return listener, prefix + listener.Addr().String(), nil
}

// removeDeadSocket clears away what a killed coordinator left.
func removeDeadSocket(path string) {
	if info, err := os.Lstat(path); err != nil || info.Mode()&os.ModeSocket == 0 {
		return
	}
	conn, err := net.Dial("unix", path)
	switch {
	case err == nil:
		_ = conn.Close()
	case errors.Is(err, syscall.ECONNREFUSED): // one that is busy, or another user's, fails otherwise
		_ = os.Remove(path)
	}
}
