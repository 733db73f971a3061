package api

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/problem"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

func (s *service) ListConsumers(
	_ context.Context, req *furrowv1.ListConsumersRequest,
) (*furrowv1.ListConsumersResponse, error) {
	limit, _, sizeErr := paging(req.GetPageSize(), "")
	after, tokenErr := afterOf(req.GetPageToken())
	if err := cmp.Or(sizeErr, tokenErr); err != nil {
		return nil, err
	}
	consumers, err := s.db.Consumers(after, limit+1)
	reply := &furrowv1.ListConsumersResponse{Consumers: consumers}
	if len(consumers) > limit {
		reply.Consumers = consumers[:limit]
		reply.NextPageToken = pageToken(consumers[limit-1].GetName())
	}
	return reply, err
}

func (s *service) RegisterConsumer(
	_ context.Context, req *furrowv1.RegisterConsumerRequest,
) (*furrowv1.RegisterConsumerResponse, error) {
	position, err := s.startingPoint(req.GetFromNow(), "")
	if err := cmp.Or(checkConsumerName("name", req.GetName()), err); err != nil {
		return nil, err
	}
	consumer, err := s.updateConsumer(req.GetName(), func(c *store.Consumer) error {
		if !c.Exists() {
			*c = s.newConsumer(c.Name, store.ConsumerActive, position, req.GetFromNow())
		}
		return nil
	})
	return &furrowv1.RegisterConsumerResponse{Consumer: consumer}, err
}

func (s *service) ResetConsumer(
	_ context.Context, req *furrowv1.ResetConsumerRequest,
) (*furrowv1.ResetConsumerResponse, error) {
	position, err := s.startingPoint(req.GetFromNow(), req.GetAfter())
	if err := cmp.Or(checkConsumerName("name", req.GetName()), err); err != nil {
		return nil, err
	}
	consumer, err := s.updateConsumer(req.GetName(), func(c *store.Consumer) error {
		if !c.Exists() {
			return noSuchConsumer(c)
		}
		if req.GetAfter() != "" {
			if err := s.db.CheckKept(c.Filter.GetCrawl(), position); err != nil {
				return err
			}
		}
		*c = s.newConsumer(c.Name, store.ConsumerReset, position, req.GetFromNow())
		return nil
	})
	return &furrowv1.ResetConsumerResponse{Consumer: consumer}, err
}

func (s *service) ReportConsumerFault(
	_ context.Context, req *furrowv1.ReportConsumerFaultRequest,
) (*furrowv1.ReportConsumerFaultResponse, error) {
	cause := req.GetFault().GetCause()
	err := cmp.Or(required("name", req.GetName()), required("fault.cause", cause),
		settings.CheckName("fault.cause", cause))
	if err != nil {
		return nil, err
	}
	return &furrowv1.ReportConsumerFaultResponse{}, s.db.UpdateConsumer(req.GetName(), func(c *store.Consumer) error {
		if !c.Exists() {
			return noSuchConsumer(c)
		}
		if c.Fault.Since.IsZero() {
			c.Fault.Since = s.db.Now()
		}
		c.Fault.Cause, c.Fault.Stopped = cause, req.GetFault().GetStopped()
		return nil
	})
}

func (s *service) DeleteConsumer(
	_ context.Context, req *furrowv1.DeleteConsumerRequest,
) (*furrowv1.DeleteConsumerResponse, error) {
	if err := required("name", req.GetName()); err != nil {
		return nil, err
	}
	return &furrowv1.DeleteConsumerResponse{}, s.db.UpdateConsumer(req.GetName(), func(c *store.Consumer) error {
		if !c.Exists() {
			return noSuchConsumer(c)
		}
		*c = store.Consumer{Name: c.Name, State: store.ConsumerRemoved}
		return nil
	})
}

func (s *service) Acknowledge(
	_ context.Context, req *furrowv1.AcknowledgeRequest,
) (*furrowv1.AcknowledgeResponse, error) {
	position, err := s.position("cursor", req.GetCursor())
	err = cmp.Or(checkConsumerName("consumer", req.GetConsumer()), err,
		settings.CheckTime("briefed_at", req.GetBriefedAt()))
	if err != nil {
		return nil, err
	}
	return &furrowv1.AcknowledgeResponse{}, s.db.UpdateConsumer(req.GetConsumer(), func(c *store.Consumer) error {
		if err := checkUnmoved(c); err != nil {
			return err
		}
		c.State, c.Seq, c.Floor = store.ConsumerActive, max(c.Seq, position.Seq), max(c.Floor, position.Floor)
		c.Fault = store.Fault{}
		if req.GetBriefedAt() != nil {
			c.BriefedAt = req.GetBriefedAt().AsTime()
		}
		return nil
	})
}

func (s *service) newConsumer(name string, state store.ConsumerState, at store.Position, fromNow bool) store.Consumer {
	return store.Consumer{Name: name, State: state, Position: at, StartedAt: s.db.Now(), FromNow: fromNow}
}

// startingPoint is the stream's end, or a cursor, or else the beginning.
func (s *service) startingPoint(fromNow bool, after string) (store.Position, error) {
	switch {
	case fromNow:
		head, err := s.db.Head()
		return store.Position{Seq: head}, err
	case after != "":
		return s.position("after", after)
	default:
		return s.db.Beginning("")
	}
}

// updateConsumer returns the consumer as change leaves it.
func (s *service) updateConsumer(name string, change func(*store.Consumer) error) (*furrowv1.Consumer, error) {
	var changed *store.Consumer
	err := s.db.UpdateConsumer(name, func(c *store.Consumer) error {
		changed = c
		return change(c)
	})
	if err != nil {
		return nil, err
	}
	return s.db.DescribeConsumer(changed)
}

func checkConsumerName(field, name string) error {
	return cmp.Or(required(field, name), settings.CheckName(field, name))
}

func noSuchConsumer(c *store.Consumer) error {
	return problem.New(furrowv1.Cause_CAUSE_CONSUMER_NOT_FOUND, "consumer %q: %w", c.Name, store.ErrNotFound)
}

// checkUnmoved stops a reader that began before its consumer was reset or removed, and would undo that.
func checkUnmoved(c *store.Consumer) error {
	switch c.State {
	case store.ConsumerReset:
		return status.Errorf(codes.Aborted, "consumer %q has been reset: open its stream again", c.Name)
	case store.ConsumerRemoved:
		return status.Errorf(codes.NotFound, "consumer %q has been removed", c.Name)
	default:
		return nil
	}
}

// sameFilter lets the new filter's since be later, because a relative time such as "7 days ago" moves with every run.
func sameFilter(earlier, filter *furrowv1.ArticleFilter) bool {
	filter = proto.CloneOf(filter)
	if earlier.GetSince() != nil && filter.GetSince().AsTime().After(earlier.GetSince().AsTime()) {
		filter.Since = earlier.GetSince()
	}
	if strings.EqualFold(filter.GetCategory(), earlier.GetCategory()) {
		filter.Category = earlier.GetCategory()
	}
	return proto.Equal(earlier, filter)
}

func otherFilterError(c *store.Consumer, cursor string) error {
	how := "without a filter"
	if proto.Size(c.Filter) > 0 {
		filter, _ := protojson.MarshalOptions{UseProtoNames: true}.Marshal(c.Filter) // it was valid when it was stored
		how = fmt.Sprintf("with the filter %s, and has passed over what that leaves out", filter)
	}
	message := fmt.Sprintf("consumer %q reads %s: use another consumer, or reset this one", c.Name, how)
	p := &furrowv1.Problem{
		Message:  message,
		Cause:    furrowv1.Cause_CAUSE_OTHER_FILTER,
		Metadata: map[string]string{"consumer": c.Name, "cursor": cursor},
	}
	return p.Err(codes.FailedPrecondition)
}
