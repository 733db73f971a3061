package forward

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	// duplicateWindow is how long a stream that Furrow creates remembers ids.
	duplicateWindow = 24 * time.Hour
	// errCodeTooLarge is JetStream's code for a message over the stream's max_msg_size.
	errCodeTooLarge jetstream.ErrorCode = 10054
)

var natsSubject = regexp.MustCompile(`^[\w-]+(\.[\w-]+)*$`)

// natsStream publishes each event to JetStream on SUBJECT.UID, with the uid of its article.
type natsStream struct {
	servers, subject string
	options          []nats.Option
	js               jetstream.JetStream
}

func newNATS(to target) (*natsStream, error) {
	n := &natsStream{servers: to.Host, subject: strings.Trim(to.Path, "/")}
	if !natsSubject.MatchString(n.subject) {
		return nil, errors.New("--to: end the URL in a subject without wildcards, as in nats://localhost:4222/news")
	}
	config, err := to.brokerOptions("creds")
	if err != nil {
		return nil, err
	}
	// The forwarder connects again itself, and so hears why that fails.
	n.options = []nats.Option{
		nats.Name("furrow forward"), nats.NoReconnect(),
		nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}),
	}
	if config != nil {
		n.options = append(n.options, nats.Secure(config))
	}
	password, hasPassword := to.User.Password()
	switch {
	case to.Query().Has("creds"):
		credentials := nats.UserCredentials(to.Query().Get("creds"))
		err = credentials(&nats.Options{}) // this reads the file
		n.options = append(n.options, credentials)
	case hasPassword && to.User.Username() != "":
		n.options = append(n.options, nats.UserInfo(to.User.Username(), password))
	case to.User != nil:
		n.options = append(n.options, nats.Token(to.User.Username()+password))
	}
	return n, err
}

func (n *natsStream) connect(context.Context) error {
	conn, err := nats.Connect(n.servers, n.options...)
	switch {
	case errors.Is(err, nats.ErrAuthorization) || errors.Is(err, nats.ErrAuthExpired):
		return badSetUp(err, "check the credentials")
	case errors.Is(err, nats.ErrSecureConnWanted):
		return badSetUp(err, "turn TLS on in the server, or leave its options out of --to")
	case err != nil:
		return checkTrust(err, "name its authority's PEM file in the ca option")
	}
	n.js, err = jetstream.New(conn)
	return err
}

func (n *natsStream) close() {
	if n.js != nil {
		n.js.Conn().Close()
		n.js = nil
	}
}

func (n *natsStream) send(ctx context.Context, e *event) error {
	line, err := lineOf(e)
	if err != nil {
		return refused(err)
	}
	if n.js == nil || n.js.Conn().IsClosed() {
		err = n.connect(ctx)
		if err != nil {
			return err
		}
	}
	message := &nats.Msg{Subject: n.subject + "." + e.GetArticle().GetUid(), Data: line, Header: nats.Header{}}
	// A stream drops repeats over all its subjects, and two outputs may share one.
	message.Header.Set(jetstream.MsgIDHeader, n.subject+"."+idOf(e))
	err = n.publish(ctx, message)
	if errors.Is(err, jetstream.ErrNoStreamResponse) {
		err = n.createStream(ctx)
		if err == nil {
			err = n.publish(ctx, message)
		}
	}
	return n.judge(err)
}

func (n *natsStream) publish(ctx context.Context, message *nats.Msg) error {
	ctx, cancel := context.WithTimeout(ctx, publishTimeout)
	defer cancel()
	_, err := n.js.PublishMsg(ctx, message)
	return err
}

// createStream makes a stream for the subject, unless there is one.
func (n *natsStream) createStream(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, publishTimeout)
	defer cancel()
	_, err := n.js.StreamNameBySubject(ctx, n.subject+".*")
	if errors.Is(err, nats.ErrNoResponders) || errors.Is(err, jetstream.ErrJetStreamNotEnabled) {
		// A server that is starting or stopping answers alike, so this is tried again.
		return fmt.Errorf("%w: is JetStream turned on?", err)
	}
	if !errors.Is(err, jetstream.ErrStreamNotFound) {
		return err
	}
	_, err = n.js.CreateStream(ctx, jetstream.StreamConfig{
		Name: strings.ReplaceAll(n.subject, ".", "_"), Subjects: []string{n.subject + ".*"},
		Duplicates: duplicateWindow,
	})
	if api, ok := errors.AsType[*jetstream.APIError](err); ok && api.Code != 503 {
		return badSetUp(err, "create a stream for the subjects "+n.subject+".*")
	}
	return err
}

func (n *natsStream) judge(err error) error {
	api, isAPI := errors.AsType[*jetstream.APIError](err)
	switch {
	case err == nil || errors.Is(err, errSetUp):
		return err
	case errors.Is(err, nats.ErrMaxPayload) || isAPI && api.ErrorCode == errCodeTooLarge:
		return refused(err)
	}
	last := n.js.Conn().LastError() // a publication that is not allowed gets no reply
	n.close()                       // the connection may be dead without knowing it
	if errors.Is(last, nats.ErrPermissionViolation) {
		return badSetUp(last, "allow the user to publish there")
	}
	return err
}
