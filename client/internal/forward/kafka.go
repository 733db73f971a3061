package forward

import (
	"cmp"
	"context"
	"errors"
	"io"
	"regexp"
	"strings"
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
	// pending gives the outcome of the record that is under way, if there is one.
	pending chan error
}

func newKafka(to target) (*kafka, error) {
	topic := strings.Trim(to.Path, "/")
	if !kafkaTopic.MatchString(topic) {
		return nil, errors.New("--to: end the URL in a topic of letters, digits, '.', '_' and '-', " +
			"as in kafka://localhost:9092/articles")
	}
	config, err := to.brokerOptions("sasl")
	if err != nil {
		return nil, err
	}
	k := &kafka{options: []kgo.Opt{
		kgo.SeedBrokers(strings.Split(to.Host, ",")...), kgo.ClientID("furrow"), kgo.DisableClientMetrics(),
		kgo.DefaultProduceTopic(topic), kgo.AllowAutoTopicCreation(), kgo.MetadataMinAge(time.Second),
		kgo.ProducerLinger(0), kgo.ProducerBatchMaxBytes(maxRecordBytes),
	}}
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
	}
}

// send leaves trying again to the client, which keeps the record's sequence number, by which brokers drop a repeat.
// After a timeout it therefore waits for the same record, rather than produce another.
func (k *kafka) send(ctx context.Context, e *event) error {
	if k.pending == nil {
		line, err := lineOf(e)
		if err != nil {
			return refused(err)
		}
		record := &kgo.Record{
			Key: []byte(e.GetArticle().GetUid()), Value: line,
			Headers: []kgo.RecordHeader{{Key: "furrow-event-id", Value: []byte(idOf(e))}},
		}
		outcome := make(chan error, 1)
		k.client.Produce(context.WithoutCancel(ctx), record, func(_ *kgo.Record, err error) { outcome <- err })
		k.pending = outcome
	}
	ctx, cancel := context.WithTimeout(ctx, publishTimeout)
	defer cancel()
	select {
	case err := <-k.pending:
		k.pending = nil
		return kafkaError(err)
	case <-ctx.Done():
		return errors.New("no broker has confirmed the record yet")
	}
}

func kafkaError(err error) error {
	known, _ := errors.AsType[*kerr.Error](err)
	switch known {
	case kerr.MessageTooLarge, kerr.RecordListTooLarge, kerr.InvalidRecord:
		return refused(err)
	case kerr.UnknownTopicOrPartition, kerr.InvalidTopicException:
		return badSetUp(err, "create the topic, or correct its name in --to")
	case kerr.SaslAuthenticationFailed, kerr.UnsupportedSaslMechanism, kerr.IllegalSaslState:
		return badSetUp(err, "check the user, the password and the sasl option")
	case kerr.TopicAuthorizationFailed, kerr.ClusterAuthorizationFailed:
		return badSetUp(err, "allow the user to write to the topic")
	default:
		return checkTrust(err, "name its authority's PEM file in the ca option")
	}
}
