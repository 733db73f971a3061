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
	// hasStream is true once a stream has answered on this connection.
	hasStream bool
	// start is when the consumer was made or last reset.
	start time.Time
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
		return checkTrust(err, caAdvice)
	}
	n.js, err = jetstream.New(conn)
	n.hasStream = false
	return err
}

func (n *natsStream) close() {
	if n.js != nil {
		n.js.Conn().Close()
		n.js = nil
	}
}

func (n *natsStream) sendBatch(ctx context.Context, events []*event) (receipt, error) {
	lines, err := linesOf(events)
	if err == nil && (n.js == nil || n.js.Conn().IsClosed()) {
		err = n.connect(ctx)
	}
	if err != nil {
		return allOrNone(events, err)
	}
	messages := make([]*natsMessage, len(events))
	for i, e := range events {
		messages[i] = n.messageOf(e, lines[i])
	}
	rest := messages
	if !n.hasStream {
		err, rest = n.publishFirst(ctx, messages[0]), messages[1:]
	}
	if err != nil {
		return allOrNone(events, n.judge(err))
	}
	n.hasStream = true
	n.publish(ctx, rest...)
	outcomes, repeats := make([]error, len(events)), 0
	for i, m := range messages {
		outcomes[i] = m.err
		if m.isRepeat {
			repeats++
		}
	}
	got, err := receiptOf(events, outcomes)
	got.repeats = repeats
	return got, n.judge(err)
}

// natsMessage is one with its outcome.
type natsMessage struct {
	*nats.Msg
	isRepeat bool
	err      error
}

func (n *natsStream) messageOf(e *event, line []byte) *natsMessage {
	// A stream drops repeats over all its subjects, and two outputs may share one.
	id := fmt.Sprintf("%s.%s.%x", n.subject, idOf(e), n.start.UnixMicro())
	return &natsMessage{Msg: &nats.Msg{
		Subject: n.subject + "." + e.GetArticle().GetUid(), Data: line,
		Header: nats.Header{jetstream.MsgIDHeader: {id}},
	}}
}

// publishFirst looks for a stream only if none answers, since a user may have no right but to publish.
// Where a plain subscriber listens, the server does not say that none will, and the wait runs out.
func (n *natsStream) publishFirst(ctx context.Context, m *natsMessage) error {
	n.publish(ctx, m)
	isUnanswered := errors.Is(m.err, jetstream.ErrNoStreamResponse) || errors.Is(m.err, context.DeadlineExceeded)
	if !isUnanswered || n.js.Conn().LastError() != nil {
		return m.err
	}
	if err := n.createStream(ctx); err != nil {
		return err
	}
	n.publish(ctx, m)
	return m.err
}

// publish sends all the messages before it waits for their answers.
func (n *natsStream) publish(ctx context.Context, messages ...*natsMessage) {
	answers := make([]jetstream.PubAckFuture, len(messages))
	var err error
	for i, m := range messages {
		if err == nil { // the library's own retries would change the order
			answers[i], err = n.js.PublishMsgAsync(m.Msg, jetstream.WithRetryAttempts(0))
		}
		m.err = err
	}
	ctx, cancel := context.WithTimeout(ctx, publishTimeout)
	defer cancel()
	for i, m := range messages {
		if m.err != nil {
			return
		}
		select {
		case answer := <-answers[i].Ok():
			m.isRepeat = answer.Duplicate
		case m.err = <-answers[i].Err():
		case <-ctx.Done():
			m.err = ctx.Err()
		}
	}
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
