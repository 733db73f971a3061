// Package dashboard is the coordinator's HTTP side: its pages, the API as JSON, feeds, metrics and a health check.
package dashboard

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/api"
	"github.com/furrow/furrow/server/internal/dashboard/ui"
)

// Config is what the handler serves.
type Config struct {
	// API is a connection to the coordinator, which checks each caller's token as it does any client's.
	API    grpc.ClientConnInterface
	Tokens api.Tokens
	// Hosts are the names under which a dashboard without tokens is reached, beside localhost and addresses.
	Hosts   []string
	Metrics http.Handler
	// Outages counts the crawls that a fault has stopped.
	Outages         func() int
	MaxRequestBytes int
}

// New returns the handler.
func New(config Config) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", ui.New(furrowv1.NewCrawlerServiceClient(config.API), config.sessions(), config.MaxRequestBytes))
	mux.HandleFunc("POST /api/{method}", config.call)
	mux.HandleFunc("GET /feeds/{crawl...}", config.feed)
	mux.HandleFunc("GET /metrics", func(w http.ResponseWriter, r *http.Request) {
		if config.Tokens.RightsOf(config.readersToken(r)) == api.None {
			refuse(w, status.Error(codes.Unauthenticated, "give one of the coordinator's tokens"))
			return
		}
		config.Metrics.ServeHTTP(w, r)
	})
	guarded := http.NewCrossOriginProtection().Handler(mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy": ui.Policy,
			"X-Content-Type-Options":  "nosniff",
			"Referrer-Policy":         "same-origin",
			"Cache-Control":           "no-store",
		} {
			w.Header().Set(name, value)
		}
		switch {
		case r.URL.Path == "/healthz":
			config.health(w)
		case !config.answersTo(r.Host):
			const problem = "This is not a name of the dashboard: add it with --http-host, or give furrowd a --token."
			http.Error(w, problem, http.StatusForbidden)
		default:
			guarded.ServeHTTP(w, r)
		}
	})
}

// health needs no token, so it names no crawl.
func (c Config) health(w http.ResponseWriter) {
	if stopped := c.Outages(); stopped > 0 {
		problem := fmt.Sprintf("crawls that a fault has stopped: %d; see `furrow crawls`", stopped)
		http.Error(w, problem, http.StatusServiceUnavailable)
		return
	}
	_, _ = io.WriteString(w, "ok\n")
}

// answersTo stops DNS rebinding, by which another site's name comes to stand for this server.
// With tokens that gains a page nothing, since the browser keeps ours under our own name.
func (c Config) answersTo(hostPort string) bool {
	host := strings.ToLower((&url.URL{Host: hostPort}).Hostname())
	_, err := netip.ParseAddr(host)
	isListed := slices.ContainsFunc(c.Hosts, func(name string) bool { return strings.EqualFold(name, host) })
	return !c.Tokens.Open() || err == nil || host == "localhost" || isListed
}

func (c Config) sessions() ui.Sessions {
	return ui.Sessions{Tokens: c.Tokens}
}

// readersToken also takes a signed-in user's session, and a token as a password, which is all that feed readers can
// send. A browser would send those along with another site's requests, so they serve only for what changes nothing.
func (c Config) readersToken(r *http.Request) string {
	if session := c.sessions().Authorization(r); session != "" {
		return session
	}
	if _, password, ok := r.BasicAuth(); ok {
		return "Bearer " + password
	}
	return r.Header.Get("Authorization")
}

func withToken(r *http.Request, authorization string) context.Context {
	printable := strings.Map(func(r rune) rune { return min(max(r, ' '), '~') }, authorization)
	return metadata.AppendToOutgoingContext(r.Context(), "authorization", printable)
}

func refuse(w http.ResponseWriter, err error) {
	if status.Code(err) == codes.Unauthenticated {
		w.Header().Set("WWW-Authenticate", `Basic realm="Furrow: any user, and a token as the password"`)
	}
	http.Error(w, status.Convert(err).Message(), ui.HTTPStatus(err))
}
