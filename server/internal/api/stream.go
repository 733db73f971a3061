package api

import (
	"cmp"
	"context"
	"errors"
	"time"

	"google.golang.org/grpc"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

const (
	streamBatch         = 200
	defaultMarkInterval = 10 * time.Second
	leastMarkInterval   = 10 * time.Millisecond
)

// StreamArticles has no seam between replay and live: it always reads the store
// from its position, and a commit only wakes it. Each batch is read whole before
// it is sent, so a client that stops reading holds nothing but that batch.
func (s *service) StreamArticles(
	req *furrowv1.StreamArticlesRequest, stream grpc.ServerStreamingServer[furrowv1.StreamArticlesResponse],
) error {
	// A follower may well be started before its crawl.
	filter, err := s.readFilter(req.GetFilter(), !req.GetFollow())
	err = cmp.Or(
		err,
		settings.CheckName("consumer", req.GetConsumer()),
		settings.CheckDuration("progress_interval", req.GetProgressInterval(), leastMarkInterval),
	)
	if err != nil {
		return err
	}
	position, err := s.startOf(req)
	if err != nil {
		return err
	}
	interval := cmp.Or(req.GetProgressInterval().AsDuration(), defaultMarkInterval)
	idle := time.NewTimer(interval)
	defer idle.Stop()
	read := s.db.Entries
	if req.GetIncludeChanges() {
		read = s.db.Changes
	}
	told := position // as far as the client knows that it has come
	for hasPlace := req.GetAfter() != "" || req.GetConsumer() != ""; ; hasPlace = true {
		grown := s.db.NextEvent()
		batch, err := read(position, filter, streamBatch)
		if err == nil && hasPlace { // after the read, so that nothing can be removed unnoticed in between
			err = s.db.CheckKeptIn(filter.GetCrawl(), position)
		}
		if err != nil {
			return err
		}
		for _, entry := range batch.Entries {
			err := stream.Send(&furrowv1.StreamArticlesResponse{
				Cursor:   s.db.Cursor(entry.Seq),
				Article:  entry.Article,
				Kind:     entry.Kind,
				Revision: entry.Revision,
			})
			if err != nil {
				return err
			}
			told = entry.Seq
			idle.Reset(interval)
		}
		if position = batch.Through; batch.More {
			continue
		}
		if !req.GetFollow() {
			if req.GetIncludeProgress() && position > told {
				return stream.Send(&furrowv1.StreamArticlesResponse{Cursor: s.db.Cursor(position)})
			}
			return nil
		}
		select {
		case <-grown:
		case <-idle.C:
			if err := stream.Send(&furrowv1.StreamArticlesResponse{Cursor: s.db.Cursor(position)}); err != nil {
				return err
			}
			idle.Reset(interval)
		case <-stream.Context().Done():
			return stream.Context().Err()
		}
	}
}

func (s *service) startOf(req *furrowv1.StreamArticlesRequest) (int64, error) {
	if req.GetAfter() != "" {
		return s.position("after", req.GetAfter())
	}
	return s.db.ConsumerPosition(req.GetConsumer())
}

func (s *service) position(field, cursor string) (int64, error) {
	position, err := s.db.Position(cursor)
	if errors.Is(err, store.ErrMalformedCursor) {
		err = settings.Invalid(field, "%v", err)
	}
	return position, err
}

func (s *service) Acknowledge(
	_ context.Context, req *furrowv1.AcknowledgeRequest,
) (*furrowv1.AcknowledgeResponse, error) {
	position, err := s.position("cursor", req.GetCursor())
	err = cmp.Or(required("consumer", req.GetConsumer()), settings.CheckName("consumer", req.GetConsumer()), err)
	if err != nil {
		return nil, err
	}
	err = s.db.Update(func(t *store.Tx) { t.Acknowledge(req.GetConsumer(), position) })
	return &furrowv1.AcknowledgeResponse{}, err
}
