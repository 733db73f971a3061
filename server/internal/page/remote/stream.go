package remote

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// clusterReplicas lets the work queue outlive one node.
	clusterReplicas = 3
	// maxStreamBytes holds thousands of tickets. Some NATS accounts demand a limit.
	maxStreamBytes = 1 << 20
	// requestLimit is the timeout of a JetStream request. JetStream never answers about a stream whose node is lost.
	requestLimit = 2 * callLimit
)

// JetStream's codes for a stream that has no leader, and for one whose nodes are all gone.
const (
	codeUnavailable jetstream.ErrorCode = 10008
	codeOffline     jetstream.ErrorCode = 10118
)

// ensureStream makes the work queue if it is missing, or lost with its node.
// It holds only tickets, which are sent again.
func (l *link) ensureStream(ctx context.Context) error {
	stream, err := withTimeout(ctx, func(ctx context.Context) (jetstream.Stream, error) {
		return l.js.Stream(ctx, l.name)
	})
	switch {
	case err == nil && !l.owns(stream.CachedInfo()):
		return fmt.Errorf("%w: the stream %s on this NATS is not Furrow's", ErrNameTaken, l.name)
	case err == nil && l.canUse(stream.CachedInfo()):
		return nil
	case err == nil || isLost(err):
		// The cluster forgets the stream even if no node is left to confirm it.
		_, _ = withTimeout(ctx, func(ctx context.Context) (any, error) { return nil, l.js.DeleteStream(ctx, l.name) })
	case errors.Is(err, jetstream.ErrJetStreamNotEnabled):
		return fmt.Errorf("make the work queue: %w: start nats-server with JetStream", err)
	case !errors.Is(err, jetstream.ErrStreamNotFound):
		return fmt.Errorf("find the work queue: %w", err)
	}
	return l.createStream(ctx)
}

// owns reports whether a stream is Furrow's work queue, of any release.
func (l *link) owns(stream *jetstream.StreamInfo) bool {
	return slices.ContainsFunc(stream.Config.Subjects, func(subject string) bool {
		return strings.HasPrefix(subject, l.name+".") && strings.HasSuffix(subject, ".tickets.>")
	})
}

// canUse is false for another release's queue, and for a queue that has lost too many replicas to have a leader.
func (l *link) canUse(stream *jetstream.StreamInfo) bool {
	hasLeader := stream.Cluster == nil || stream.Config.Replicas <= 1 || stream.Cluster.Leader != ""
	return hasLeader && slices.Contains(stream.Config.Subjects, l.subject("tickets", ">"))
}

// createStream creates the stream with the first configuration that the NATS account and cluster allow.
func (l *link) createStream(ctx context.Context) error {
	var causes []string
	for _, config := range l.streamConfigs() {
		_, err := withTimeout(ctx, func(ctx context.Context) (jetstream.Stream, error) {
			return l.js.CreateStream(ctx, config)
		})
		if err == nil {
			return nil
		}
		refusal, refused := errors.AsType[*jetstream.APIError](err)
		if !refused || isLost(err) {
			return fmt.Errorf("make the work queue: %w", err)
		}
		if !slices.Contains(causes, refusal.Description) {
			causes = append(causes, refusal.Description)
		}
	}
	return fmt.Errorf("make the work queue, a stream of %d MiB in memory or on disk: NATS says: %s",
		maxStreamBytes>>20, strings.Join(causes, "; "))
}

// streamConfigs lists the possible configurations of the work queue, the best first.
func (l *link) streamConfigs() (configs []jetstream.StreamConfig) {
	counts := []int{1}
	if l.ConnectedClusterName() != "" {
		counts = []int{clusterReplicas, 1}
	}
	for _, replicas := range counts {
		for _, storage := range []jetstream.StorageType{jetstream.MemoryStorage, jetstream.FileStorage} {
			configs = append(configs, jetstream.StreamConfig{
				Name:      l.name,
				Subjects:  []string{l.subject("tickets", ">")},
				Retention: jetstream.WorkQueuePolicy,
				MaxAge:    ticketLife,
				MaxBytes:  maxStreamBytes,
				Storage:   storage,
				Replicas:  replicas,
			})
		}
	}
	return configs
}

// ensureConsumer makes what the workers pull a queue's tickets from.
func (l *link) ensureConsumer(ctx context.Context, queue string) error {
	if err := l.ensureStream(ctx); err != nil {
		return err
	}
	_, err := withTimeout(ctx, func(ctx context.Context) (jetstream.Consumer, error) {
		return l.js.CreateOrUpdateConsumer(ctx, l.name, jetstream.ConsumerConfig{
			Durable:           queue,
			FilterSubject:     l.subject("tickets", queue),
			AckPolicy:         jetstream.AckExplicitPolicy,
			MaxAckPending:     -1,
			InactiveThreshold: time.Minute,
		})
	})
	if err != nil {
		return fmt.Errorf("make the crawl's consumer: %w", err)
	}
	return nil
}

func isLost(err error) bool {
	if failure, ok := errors.AsType[*jetstream.APIError](err); ok {
		return failure.ErrorCode == codeUnavailable || failure.ErrorCode == codeOffline
	}
	return errors.Is(err, context.DeadlineExceeded)
}

func withTimeout[T any](ctx context.Context, request func(context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, requestLimit)
	defer cancel()
	reply, err := request(ctx)
	if isLost(err) {
		err = fmt.Errorf("JetStream does not answer, and may have lost most of its nodes: %w", err)
	}
	return reply, err
}
