package forward

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// startKafka gives a cluster with a topic of one partition, and a forwarder to that.
func startKafka(t *testing.T, query string) (*kfake.Cluster, *Forwarder) {
	t.Parallel()
	cluster, err := kfake.NewCluster(kfake.NumBrokers(1), kfake.SeedTopics(1, "news"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(cluster.Close)
	f, err := New(Output{To: "kafka://" + cluster.ListenAddrs()[0] + "/news?" + query, Changes: true}, t.Logf)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(f.to.close)
	return cluster, f
}

func answerProduceWith(cluster *kfake.Cluster, answer *kerr.Error) {
	cluster.ControlKey(kmsg.Produce.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
		cluster.KeepControl()
		asked, reply := request.(*kmsg.ProduceRequest).Topics[0], request.ResponseKind().(*kmsg.ProduceResponse)
		reply.Topics = []kmsg.ProduceResponseTopic{{
			Topic: asked.Topic, TopicID: asked.TopicID,
			Partitions: []kmsg.ProduceResponseTopicPartition{{ErrorCode: answer.Code}},
		}}
		return reply, nil, true
	})
}

func recordsIn(t *testing.T, cluster *kfake.Cluster) (records []*kgo.Record) {
	reader, err := kgo.NewClient(kgo.SeedBrokers(cluster.ListenAddrs()...), kgo.ConsumeTopics("news"))
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	for int64(len(records)) < cluster.PartitionInfo("news", 0).HighWatermark {
		records = append(records, reader.PollFetches(t.Context()).Records()...)
	}
	return records
}

func TestKafkasCauseIsGivenWhileItsClientRetries(t *testing.T) {
	for _, answer := range []*kerr.Error{kerr.NotEnoughReplicas, kerr.NotEnoughReplicasAfterAppend} {
		t.Run(answer.Message, func(t *testing.T) {
			cluster, f := startKafka(t, "")
			answerProduceWith(cluster, answer)
			events, err := eventsOf("a"), error(nil)
			for start := time.Now(); publicCause(err) != answer.Message; {
				if time.Since(start) > time.Minute || errors.Is(err, errSetUp) {
					t.Fatalf("got %v", err)
				}
				ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
				_, err = f.send(ctx, events)
				cancel()
			}
			if !strings.Contains(err.Error(), answer.Description) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestKafkasFinalErrorStopsTheOutput(t *testing.T) {
	for answer, advice := range map[*kerr.Error]string{
		kerr.UnsupportedForMessageFormat: "compression=none", kerr.InvalidRequiredAcks: "settings of the topic",
	} {
		t.Run(answer.Message, func(t *testing.T) {
			cluster, f := startKafka(t, "")
			answerProduceWith(cluster, answer)
			_, err := f.deliver(t.Context(), eventsOf("a", "b"))
			if !errors.Is(err, errSetUp) || !errors.Is(err, answer) || !strings.Contains(err.Error(), advice) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestKafkasOptionsSetTheCompressionAndMakeATombstoneOfARetraction(t *testing.T) {
	for query, want := range map[string]string{
		"": "a 2 true, b 2 true, ", "compression=none&tombstones=true": "a 0 true, b 0 false, ",
		"compression=zstd": "a 4 true, b 4 true, ",
	} {
		t.Run(query, func(t *testing.T) {
			cluster, f := startKafka(t, query)
			events := eventsOf("a", "b")
			events[0].Article.Text = strings.Repeat("wheat ", 500)
			events[1].Kind = furrowv1.EventKind_EVENT_KIND_RETRACTED
			if err := f.handle(t.Context(), events); err != nil {
				t.Fatal(err)
			}
			var got string
			for _, r := range recordsIn(t, cluster) {
				got += fmt.Sprintf("%s %d %t, ", r.Key, r.Attrs.CompressionType(), r.Value != nil)
			}
			if got != want {
				t.Errorf("keys, codecs and whether there is a value: got %q, want %q", got, want)
			}
		})
	}
}
