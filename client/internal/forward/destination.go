package forward

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"os"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

type event = furrowv1.StreamArticlesResponse

// destination is a system that takes events, as a sender or a batcher. An error that wraps neither errRefused nor
// errSetUp means that it is down, and the same call is made again.
type destination interface {
	connect(ctx context.Context) error
	close()
}

// sender takes one event at a time.
type sender interface {
	// send returns nil once the event is safely there.
	send(ctx context.Context, e *event) error
}

// batcher takes events of different articles together.
type batcher interface {
	// sendBatch gives the error of the first event that is left, if any is.
	sendBatch(ctx context.Context, events []*event) (receipt, error)
}

// receipt says what has become of a batch.
type receipt struct {
	// left are the events that are not known to be safely there, in order.
	left []*event
	// repeats counts those that the destination has dropped, since it had them.
	repeats int
}

// receiptOf takes each event's outcome.
func receiptOf(events []*event, outcomes []error) (r receipt, first error) {
	for i, err := range outcomes {
		if err != nil {
			r.left = append(r.left, events[i])
		}
	}
	return r, cmp.Or(outcomes...)
}

// allOrNone takes one outcome for all the events.
func allOrNone(events []*event, outcome error) (receipt, error) {
	if outcome != nil {
		return receipt{left: events}, outcome
	}
	return receipt{}, nil
}

// mirror is a destination that holds each article's present state, and keeps its own position along with it.
type mirror interface {
	// upgrade brings what an earlier release stored there into today's form.
	upgrade(ctx context.Context) error
	// position is the cursor of the last message applied, or "" for none. It is known after connect.
	position() string
	// pass moves the position and changes nothing else.
	pass(ctx context.Context, cursor string) error
}

var (
	// errRefused is about one event, so the next may well be accepted.
	errRefused = errors.New("refuses it for good")
	// errSetUp would meet every event, so none is set aside for it.
	errSetUp = errors.New("cannot be used")
)

func refused(cause error) error {
	return fmt.Errorf("%w: %w", errRefused, cause)
}

func badSetUp(cause error, advice string) error {
	return fmt.Errorf("%w: %w: %s", errSetUp, cause, advice)
}

// checkTrust makes a fault of the set-up of an error about the server's certificate, and leaves any other as it is.
func checkTrust(err error, advice string) error {
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return badSetUp(err, advice)
	}
	return err
}

func newDestination(to target, o Output) (destination, error) {
	switch {
	case isWebhook(to.URL) && (o.Slack || isSlack(to.URL)):
		hook, err := newWebhook(to, o)
		return &slack{webhook: hook, alerts: newAlerts(o.Filter)}, err
	case isWebhook(to.URL):
		return newWebhook(to, o)
	case o.Slack:
		return nil, errors.New("--slack needs an https:// URL")
	case isMail(to.URL):
		return newMailer(to, newAlerts(o.Filter))
	case to.Scheme == "kafka":
		return newKafka(to, o.Changes)
	case to.Scheme == "nats":
		return newNATS(to)
	case to.Scheme == "postgres" || to.Scheme == "postgresql":
		return newPostgres(to, o.Consumer)
	default:
		return nil, errURL
	}
}

// isForPeople is true of a destination whose messages are read, and not applied to a copy of the archive.
func isForPeople(to destination) bool {
	switch to.(type) {
	case *slack, *mailer:
		return true
	default:
		return false
	}
}

func isRetraction(e *event) bool {
	return e.GetKind() == furrowv1.EventKind_EVENT_KIND_RETRACTED
}

// idOf is the same whenever an event is sent, and unique across databases. It has the kind, since one edit
// can be an update under one filter and a retraction under another.
func idOf(e *event) string {
	kind := strings.ToLower(strings.TrimPrefix(e.GetKind().String(), "EVENT_KIND_"))
	return fmt.Sprintf("evt_%s_%d_%s", e.GetArticle().GetUid(), e.GetRevision(), kind)
}

// linesOf is lineOf for a batch. An event that cannot be written is refused.
func linesOf(events []*event) (lines [][]byte, _ error) {
	for _, e := range events {
		line, err := lineOf(e)
		if err != nil {
			return nil, refused(err)
		}
		lines = append(lines, line)
	}
	return lines, nil
}

// lineOf is an event or a digest as the commands write it in JSON, without the line's end.
func lineOf(message proto.Message) ([]byte, error) {
	var line bytes.Buffer
	err := output.NewWriter(&line, output.JSONL, message).Write(message)
	return bytes.TrimSuffix(line.Bytes(), []byte("\n")), err
}

// appendTo returns once the data is on the disk.
func appendTo(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return fmt.Errorf("--rejects: %w", err)
	}
	_, err = file.Write(data)
	if info, statErr := file.Stat(); err == nil && statErr == nil && info.Mode().IsRegular() {
		err = file.Sync()
	}
	err = cmp.Or(err, file.Close())
	if err != nil {
		return fmt.Errorf("--rejects: %w", err)
	}
	return nil
}
