package api

import (
	"cmp"
	"context"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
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
	consumer, err := s.placeConsumer(req.GetName(), req.GetFromNow(), "", (*store.Tx).RegisterConsumer)
	return &furrowv1.RegisterConsumerResponse{Consumer: consumer}, err
}

func (s *service) ResetConsumer(
	_ context.Context, req *furrowv1.ResetConsumerRequest,
) (*furrowv1.ResetConsumerResponse, error) {
	consumer, err := s.placeConsumer(req.GetName(), req.GetFromNow(), req.GetAfter(), (*store.Tx).MoveConsumer)
	return &furrowv1.ResetConsumerResponse{Consumer: consumer}, err
}

// placeConsumer has write put a consumer at the stream's end, after a cursor, or else at the beginning.
func (s *service) placeConsumer(
	name string, fromNow bool, after string, write func(*store.Tx, string, int64),
) (*furrowv1.Consumer, error) {
	err := cmp.Or(required("name", name), settings.CheckName("name", name))
	if err != nil {
		return nil, err
	}
	var position int64
	switch {
	case fromNow:
		position, err = s.db.Head()
	case after != "":
		position, err = s.position("after", after)
		err = cmp.Or(err, s.db.CheckKept(position))
	default:
		position, err = s.db.Floor()
	}
	if err != nil {
		return nil, err
	}
	err = s.db.Update(func(t *store.Tx) { write(t, name, position) })
	if err != nil {
		return nil, err
	}
	return s.db.Consumer(name)
}

func (s *service) DeleteConsumer(
	_ context.Context, req *furrowv1.DeleteConsumerRequest,
) (*furrowv1.DeleteConsumerResponse, error) {
	_, err := s.db.Consumer(req.GetName())
	err = cmp.Or(required("name", req.GetName()), err)
	if err != nil {
		return nil, err
	}
	return &furrowv1.DeleteConsumerResponse{}, s.db.Update(func(t *store.Tx) { t.DeleteConsumer(req.GetName()) })
}
