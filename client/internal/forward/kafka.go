package forward

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl"
	"github.com/twmb/franz-go/pkg/sasl/plain"
	"github.com/twmb/franz-go/pkg/sasl/scram"
)

// maxRecordBytes is above any article, so that the topic's own limit decides.
const maxRecordBytes = 96 << 20

var kafkaTopic = regexp.MustCompile(`^[\w.-]{1,249}$`)

// kafka produces each event with its article's uid as the key, so an article's events share a partition.
type kafka struct {
	options []kgo.Opt
	client  *kgo.Client
	// tombstones has a retraction sent without a value, so that a compacted topic forgets its article.
	tombstones bool
	// outcomes is filled by the client, for the records that are under way. It is nil if there are none.
	outcomes []error
	trouble  kafkaTrouble
}

func newKafka(to target, changes bool) (*kafka, error) {
	topic := strings.Trim(to.Path, "/")
	if !kafkaTopic.MatchString(topic) {
		return nil, errors.New("--to: end the URL in a topic of letters, digits, '.', '_' and '-', " +
			"as in kafka://localhost:9092/articles")
	}
	config, err := to.brokerOptions("sasl", "compression", "tombstones")
	if err != nil {
		return nil, err
	}
	codec, err := codecOf(to.Query().Get("compression"))
	if err != nil {
		return nil, err
	}
	k := &kafka{}
	k.tombstones, err = strconv.ParseBool(cmp.Or(to.Query().Get("tombstones"), "false"))
	if err != nil || k.tombstones && !changes {
		return nil, errors.New("--to: expected tombstones=true, along with --changes, or tombstones=false")
	}
	k.options = []kgo.Opt{
		kgo.SeedBrokers(strings.Split(to.Host, ",")...), kgo.ClientID("furrow"), kgo.DisableClientMetrics(),
		kgo.DefaultProduceTopic(topic), kgo.AllowAutoTopicCreation(), kgo.MetadataMinAge(time.Second),
		kgo.ManualFlushing(), kgo.ProducerBatchMaxBytes(maxRecordBytes), kgo.ProducerBatchCompression(codec),
		kgo.WithLogger(&k.trouble),
	}
	if config != nil {
		k.options = append(k.options, kgo.DialTLSConfig(config))
	}
	if to.User == nil && !to.Query().Has("sasl") {
		return k, nil
	}
	mechanism, err := saslOf(to)
	k.options = append(k.options, kgo.SASL(mechanism))
	return k, err
}

func codecOf(name string) (kgo.CompressionCodec, error) {
	codec, known := map[string]kgo.CompressionCodec{
		"none": kgo.NoCompression(), "gzip": kgo.GzipCompression(), "snappy": kgo.SnappyCompression(),
		"lz4": kgo.Lz4Compression(), "zstd": kgo.ZstdCompression(),
	}[strings.ToLower(cmp.Or(name, "snappy"))]
	if !known {
		return codec, errors.New("--to: compression is one of none, gzip, snappy, lz4 and zstd")
	}
	return codec, nil
}

func saslOf(to target) (sasl.Mechanism, error) {
	user := to.User.Username()
	password, _ := to.User.Password()
	if user == "" || password == "" {
		return nil, errors.New("--to: SASL needs a user in the URL, and a password there or in FURROW_FORWARD_PASSWORD")
	}
	switch strings.ToLower(cmp.Or(to.Query().Get("sasl"), "plain")) {
	case "plain":
		return plain.Auth{User: user, Pass: password}.AsMechanism(), nil
	case "scram-sha-256":
		return scram.Auth{User: user, Pass: password}.AsSha256Mechanism(), nil
	case "scram-sha-512":
		return scram.Auth{User: user, Pass: password}.AsSha512Mechanism(), nil
	default:
		return nil, errors.New("--to: sasl is one of plain, scram-sha-256 and scram-sha-512")
	}
}

func (k *kafka) connect(ctx context.Context) error {
	if k.client == nil {
		client, err := kgo.NewClient(k.options...)
		if err != nil {
			return badSetUp(err, "check the brokers in --to")
		}
		k.client = client
	}
	err := k.client.Ping(ctx)
	if errors.Is(err, io.EOF) { // so does a load balancer whose brokers are down, hence no reason to stop
		return errors.New("the broker hung up, as some do over a wrong password or a missing tls=true")
	}
	return kafkaError(err)
}

func (k *kafka) close() {
	if k.client != nil {
		k.client.Close()
		k.client = nil
	}
}

// sendBatch leaves trying again to the client, which keeps the records' sequence numbers, by which brokers drop
// repeats. After a timeout it therefore waits for the same records, rather than produce others.
func (k *kafka) sendBatch(ctx context.Context, events []*event) (receipt, error) {
	if k.outcomes == nil {
		if err := k.produce(ctx, events); err != nil {
			return allOrNone(events, err)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, publishTimeout)
	defer cancel()
	if k.client.Flush(ctx) != nil {
		return allOrNone(events, k.whyUnconfirmed())
	}
	got, err := receiptOf(events, k.outcomes)
	k.outcomes = nil
	err = kafkaError(err)
	if err != nil && !errors.Is(err, errRefused) {
		k.close() // a client does not get over some faults, such as its topic being made anew
	}
	return got, err
}

func (k *kafka) produce(ctx context.Context, events []*event) error {
	lines, err := linesOf(events)
	if err == nil && k.client == nil {
		err = k.connect(ctx)
	}
	if err != nil {
		return err
	}
	k.trouble.last.Store(nil)
	outcomes := make([]error, len(events))
	for i, e := range events {
		record := &kgo.Record{
			Key: []byte(e.GetArticle().GetUid()), Value: lines[i],
			Headers: []kgo.RecordHeader{{Key: "furrow-event-id", Value: []byte(idOf(e))}},
		}
		if k.tombstones && isRetraction(e) {
			record.Value = nil
		}
		k.client.Produce(context.WithoutCancel(ctx), record, func(_ *kgo.Record, err error) { outcomes[i] = err })
	}
	k.outcomes = outcomes
	return nil
}

// whyUnconfirmed never has an event set aside, since its record may yet arrive.
func (k *kafka) whyUnconfirmed() error {
	const problem = "no broker has confirmed the records yet"
	cause := k.trouble.last.Load()
	if cause == nil {
		return errors.New(problem)
	}
	return checkTrust(fmt.Errorf("%s: %w", problem, *cause), caAdvice)
}

func kafkaError(err error) error {
	known, _ := errors.AsType[*kerr.Error](err)
	switch known {
	case nil:
		return checkTrust(err, caAdvice)
	case kerr.MessageTooLarge, kerr.RecordListTooLarge, kerr.InvalidRecord, kerr.CorruptMessage:
		return refused(err)
	case kerr.UnknownTopicOrPartition, kerr.InvalidTopicException:
		return badSetUp(err, "create the topic, or correct its name in --to")
	case kerr.SaslAuthenticationFailed, kerr.UnsupportedSaslMechanism, kerr.IllegalSaslState:
		return badSetUp(err, "check the user, the password and the sasl option")
	case kerr.TopicAuthorizationFailed, kerr.ClusterAuthorizationFailed:
		return badSetUp(err, "allow the user to write to the topic")
	case kerr.UnsupportedForMessageFormat, kerr.UnsupportedCompressionType:
		return badSetUp(err, "try compression=none in --to")
	}
	if known.Retriable || known == kerr.UnknownServerError {
		return err
	}
	return badSetUp(err, "check the settings of the topic and the brokers")
}

// kafkaTrouble is the client's logger. It keeps the last failure, since only the log tells of those that are retried.
type kafkaTrouble struct {
	last atomic.Pointer[error]
}

// retriedAnswer finds the name of a broker's error in the client's summary of a response.
var retriedAnswer = regexp.MustCompile(`retrying@[^(]*\(([A-Z_]+): (.*?)\)\}`)

// Level implements kgo.Logger.
func (*kafkaTrouble) Level() kgo.LogLevel { return kgo.LogLevelDebug }

// Log implements kgo.Logger.
func (t *kafkaTrouble) Log(level kgo.LogLevel, message string, keysAndValues ...any) {
	for _, value := range keysAndValues {
		switch value := value.(type) {
		case error:
			if level <= kgo.LogLevelWarn {
				t.last.Store(&value)
			}
		case string:
			if message != "produced" {
				continue
			}
			if match := retriedAnswer.FindStringSubmatch(value); match != nil {
				t.last.Store(new(error(&kerr.Error{Message: match[1], Description: match[2]})))
			}
		}
	}
}
