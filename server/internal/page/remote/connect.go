// Package remote has pages harvested on other machines, over NATS.
//
// The coordinator puts a ticket for each batch of leases on a JetStream work queue. The worker that pulls one claims
// the batch from the coordinator, which grants it once. So a ticket that is delivered twice or late starts no request,
// and the frontier's politeness holds across all workers. A worker keeps its leases by a heartbeat. Once that has been
// missing for leaseLife they are handed out again, and by then the worker has cut its requests off.
package remote

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/furrow/furrow/server/internal/problem"
)

const (
	heartbeatEvery = 500 * time.Millisecond
	// A worker whose heartbeat has not been answered for fenceAfter stops its requests.
	fenceAfter = 3 * time.Second
	leaseLife  = 6 * time.Second
	// ticketLife is how long a ticket stays in the queue. An unclaimed batch then gets another.
	ticketLife = 5 * time.Second
	callLimit  = 2 * time.Second
	// chunkOverhead leaves room in a message for all but its chunk.
	chunkOverhead = 1024
	// heartbeatVerb never changes, since it is by this call that a worker of another release learns of the mismatch.
	heartbeatVerb = "pulse"
)

// Config says how to reach NATS.
type Config struct {
	// URL may hold a user and password, or a token. Several are separated by commas.
	URL string
	// Name keeps one coordinator and its workers apart from others on the same servers.
	Name string
	// Credentials, CA, Cert and Key are paths, and may be empty.
	Credentials, CA, Cert, Key string
}

// The ways in which NATS cannot be used at all.
var (
	ErrUnreachable = errors.New("cannot connect to NATS")
	ErrNameTaken   = errors.New("the name is taken")
)

var validName = regexp.MustCompile(`^[\w-]{1,64}$`)

// link is a connection that comes back by itself.
type link struct {
	*nats.Conn
	js   jetstream.JetStream
	name string
}

func connect(config Config, log *slog.Logger) (*link, error) {
	if !validName.MatchString(config.Name) {
		return nil, problem.InSetting("nats_name", "must be letters, digits, - and _")
	}
	options := []nats.Option{
		nats.Name("furrow"),
		nats.MaxReconnects(-1),
		nats.ReconnectWait(250 * time.Millisecond),
		nats.PingInterval(5 * time.Second), // by default, a node that has lost power is waited on for minutes
		nats.IgnoreAuthErrorAbort(),
		nats.ReconnectBufSize(-1), // a call that cannot be made now must fail, and not arrive when it has been given up
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			if err != nil {
				log.Warn("lost NATS", "cause", err)
			}
		}),
		nats.ReconnectHandler(func(*nats.Conn) { log.Info("NATS is back") }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			log.Warn("NATS reports an error", "cause", err)
		}),
	}
	if config.Credentials != "" {
		options = append(options, nats.UserCredentials(config.Credentials))
	}
	if config.CA != "" {
		options = append(options, nats.RootCAs(config.CA))
	}
	if config.Cert != "" {
		options = append(options, nats.ClientCert(config.Cert, config.Key))
	}
	conn, err := nats.Connect(config.URL, options...)
	if _, malformed := errors.AsType[*url.Error](err); malformed { // its text has the password in it
		return nil, problem.InSetting("nats", "the URL is malformed: write it like nats://user:password@host:4222")
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	js, _ := jetstream.New(conn) // without options it has no way to fail
	return &link{Conn: conn, js: js, name: config.Name}, nil
}

// subject has the version of these messages in it, so that programs that cannot understand each other never meet.
func (l *link) subject(parts ...string) string {
	return l.name + ".v1." + strings.Join(parts, ".")
}

func (l *link) chunkSize() int {
	return int(l.MaxPayload()) - chunkOverhead
}

func call[Reply any](ctx context.Context, l *link, verb string, request any) (reply Reply, _ error) {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	message, err := l.RequestWithContext(ctx, l.subject("call", verb), encode(request))
	if err != nil {
		return reply, fmt.Errorf("call the coordinator: %w", err)
	}
	return decode[Reply](message.Data)
}

func answer[Request, Reply any](l *link, verb string, handle func(Request) Reply) error {
	_, err := l.Subscribe(l.subject("call", verb), func(message *nats.Msg) {
		if request, err := decode[Request](message.Data); err == nil {
			_ = message.Respond(encode(handle(request))) // the caller asks again
		}
	})
	return err
}

// sleep reports false if ctx ended first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
