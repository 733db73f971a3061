package daemon

import (
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"math"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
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

// doors are a coordinator's listeners, and the servers behind them.
type doors struct {
	Access
	tls *tls.Config
	// own is for the commands of the coordinator's own user, who can read the database anyway.
	// It is there only if public asks for a token or a certificate. web is nil without a dashboard.
	public, own, web net.Listener
	ownAddress       string
	stoppers         []func()
}

func openDoors(config Config) (d *doors, err error) {
	d = &doors{Access: config.Access}
	if d.tls, err = d.loadTLS(); err == nil {
		d.public, d.ownAddress, err = listen("--listen", d.Listen)
	}
	if err == nil && d.HTTP != "" {
		d.web, _, err = listen("--http", d.HTTP)
	}
	if err == nil && (d.tls != nil || !d.Tokens.Open()) {
		if d.ownAddress, err = privateSocket(config.DB); err == nil {
			d.own, _, err = listen("TMPDIR", d.ownAddress)
		}
	}
	return d, err
}

func (d *doors) close() {
	for _, listener := range []net.Listener{d.public, d.own, d.web} {
		if listener != nil {
			_ = listener.Close()
		}
	}
}

// serve returns a channel that gets the error of any server that stops.
func (d *doors) serve(db *store.Store, crawls *crawl.Manager, log *slog.Logger) <-chan error {
	stopped := make(chan error, 4)
	serveAPI := func(listener net.Listener, tokens api.Tokens, options ...grpc.ServerOption) {
		server := api.NewServer(db, crawls, tokens, append(options, grpc.MaxRecvMsgSize(d.MaxRequestBytes))...)
		d.stoppers = append(d.stoppers, func() { stopGRPC(server) })
		go func() { stopped <- server.Serve(listener) }()
	}
	if d.tls == nil {
		serveAPI(d.public, d.Tokens)
	} else {
		serveAPI(d.public, d.Tokens, grpc.Creds(credentials.NewTLS(d.tls)))
	}
	log.Info("listening", "address", d.public.Addr().String())
	if d.own != nil {
		serveAPI(d.own, api.Tokens{})
	}
	if d.web == nil {
		return stopped
	}

	inside := bufconn.Listen(1 << 16)
	serveAPI(inside, d.Tokens)
	conn, _ := grpc.NewClient("passthrough:inside", grpc.WithTransportCredentials(insecure.NewCredentials()), // nothing here can be wrong
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return inside.DialContext(ctx) }))
	server := &http.Server{
		Handler:   dashboard.New(dashboard.Config{API: conn, Tokens: d.Tokens, Hosts: d.HTTPHosts, Metrics: dashboard.Metrics(db, crawls.Plugins), MaxRequestBytes: d.MaxRequestBytes}),
		TLSConfig: d.tls.Clone(), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelDebug),
	}
	d.stoppers = append(d.stoppers, func() { _, _ = server.Close(), conn.Close() })
	go func() {
		if d.tls == nil {
			stopped <- server.Serve(d.web)
		} else {
			stopped <- server.ServeTLS(d.web, "", "")
		}
	}()
	log.Info("serving the dashboard", "address", d.web.Addr().String())
	return stopped
}

func (d *doors) stop() {
	for _, stop := range slices.Backward(d.stoppers) {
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
	if conn, err := net.Dial("unix", path); err == nil {
		_ = conn.Close()
		return
	}
	_ = os.Remove(path)
}
