package api

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"google.golang.org/grpc"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/archive/story"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

const (
	streamBatch         = 200
	defaultMarkInterval = 10 * time.Second
	leastMarkInterval   = 10 * time.Millisecond
	day                 = 24 * time.Hour
)

// StreamArticles always reads from the store, and a commit only wakes it, so nothing can fall between replay and
// live. Each batch is read whole before it is sent, so a client that stops reading keeps no transaction open.
func (s *service) StreamArticles(
	req *furrowv1.StreamArticlesRequest, stream grpc.ServerStreamingServer[furrowv1.StreamArticlesResponse],
) error {
	r, err := s.openReader(stream.Context(), req)
	if err != nil {
		return err
	}
	interval := cmp.Or(req.GetProgressInterval().AsDuration(), defaultMarkInterval)
	idle := time.NewTimer(interval)
	defer idle.Stop()
	told := r.position.Seq // the last position that the client has
	var relations map[string]*furrowv1.Relations
	send := func(entry store.Entry) error {
		told = entry.Seq
		idle.Reset(interval)
		return stream.Send(&furrowv1.StreamArticlesResponse{
			Cursor:    s.db.CursorAt(store.Position{Seq: entry.Seq, Floor: r.position.Floor}),
			Article:   entry.Article,
			Kind:      entry.Kind,
			Revision:  entry.Revision,
			Relations: relations[entry.Article.GetId()],
		})
	}
	sendProgress := func() error { return send(store.Entry{Seq: r.position.Seq}) }
	if r.wasReset && req.GetIncludeProgress() { // a client that keeps its own cursor must replace it
		err = sendProgress()
	}
	for err == nil {
		grown := s.db.NextEvent()
		var batch store.Batch
		batch, err = r.next(stream.Context())
		if err == nil && req.GetIncludeRelations() {
			relations, err = s.db.Relations(batch.Entries)
		}
		for i := 0; i < len(batch.Entries) && err == nil; i++ {
			err = send(batch.Entries[i])
		}
		switch {
		case err != nil || batch.More:
		case req.GetFollow():
			select {
			case <-grown:
			case <-idle.C:
				err = sendProgress()
			case <-stream.Context().Done():
				err = stream.Context().Err()
			}
		case req.GetIncludeProgress() && r.position.Seq > told:
			return sendProgress()
		default:
			return nil
		}
	}
	return err
}

// reader goes through the stream under one filter.
type reader struct {
	db       *store.Store
	filter   *furrowv1.ArticleFilter
	changes  bool
	position store.Position
	// consumer is the name of the consumer whose reset or removal ends the stream, if any.
	consumer string
	wasReset bool
	// isNew is true until the first batch, for a reader that came without a position.
	isNew        bool
	distinctURLs bool
	// needsStories keeps the reader behind the grouping of articles into stories.
	needsStories bool
	// freshSince is zero unless the consumer began from now, and is spared what was published before this.
	freshSince time.Time
}

func (s *service) openReader(ctx context.Context, req *furrowv1.StreamArticlesRequest) (*reader, error) {
	filter, err := s.readFilter(req.GetFilter(), false)
	err = cmp.Or(
		err,
		settings.CheckName("consumer", req.GetConsumer()),
		settings.CheckDuration("progress_interval", req.GetProgressInterval(), leastMarkInterval),
	)
	if err == nil && !req.GetFollow() { // a follower may well be started before its crawl
		err = s.db.CheckStreamed(filter.GetCrawl())
	}
	if err != nil {
		return nil, err
	}
	r := &reader{db: s.db, filter: filter, changes: req.GetIncludeChanges(), isNew: req.GetAfter() == ""}
	r.distinctURLs = req.GetDistinctUrls()
	r.needsStories = req.GetIncludeRelations() || asksOfStories(filter)
	var cursorErr error
	if r.isNew {
		r.position, cursorErr = s.db.Beginning(filter.GetCrawl())
	} else {
		r.position, cursorErr = s.position("after", req.GetAfter())
	}
	if req.GetConsumer() == "" {
		return r, cursorErr
	}
	join := func(c *store.Consumer) error { return r.join(c, cursorErr) }
	if s.tokens.rightsIn(ctx) == Full {
		r.consumer = req.GetConsumer()
		return r, s.db.UpdateConsumer(r.consumer, join)
	}
	unsaved, err := s.db.Consumer(req.GetConsumer())
	if err != nil {
		return nil, err
	}
	return r, join(unsaved)
}

// join starts the reader at the consumer's position, and saves the reader's filter if the consumer has none.
// After a reset the consumer's position overrides the request's cursor, even an invalid cursor.
func (r *reader) join(c *store.Consumer, cursorErr error) error {
	r.wasReset = c.State == store.ConsumerReset || c.State == store.ConsumerReopened
	switch {
	case r.wasReset || r.isNew && c.Exists():
		r.position, r.isNew = c.Position, false
	case cursorErr != nil:
		return cursorErr
	case !c.Exists():
		c.Position = r.position
	}
	if c.FromNow {
		r.freshSince = c.StartedAt.Add(-day)
	}
	c.State, c.Fault = store.ConsumerActive, store.Fault{}
	if r.wasReset {
		c.State = store.ConsumerReopened
	}
	c.Filter = cmp.Or(c.Filter, r.filter)
	if !sameFilter(c.Filter, r.filter) {
		return otherFilterError(c, r.db.CursorAt(c.Position))
	}
	if r.changes { // the first since holds, or changes to articles that were sent under it would be missed
		r.filter = c.Filter
	}
	return nil
}

// next reads a batch, and moves past it.
func (r *reader) next(ctx context.Context) (store.Batch, error) {
	batch, err := r.read(ctx)
	if err == nil {
		batch.Entries, err = r.news(batch.Entries)
	}
	// The checks come after the read, so that nothing can happen unnoticed in between.
	if err == nil && r.consumer != "" {
		var c *store.Consumer
		if c, err = r.db.Consumer(r.consumer); err == nil {
			err = checkUnmoved(c)
		}
	}
	switch {
	case err != nil:
	case r.isNew:
		r.position, err = r.db.Beginning(r.filter.GetCrawl())
	default:
		err = r.db.CheckKept(r.filter.GetCrawl(), r.position)
	}
	r.position.Seq, r.isNew = batch.Through, false
	return batch, err
}

func (r *reader) read(ctx context.Context) (store.Batch, error) {
	read := r.db.Arrivals
	if r.changes {
		read = r.db.Changes
	}
	if !r.needsStories {
		return read(r.position.Seq, r.filter, streamBatch)
	}
	grouped, err := story.CatchUp(ctx, r.db)
	if err != nil {
		return store.Batch{}, err
	}
	batch, err := read(r.position.Seq, r.filter, streamBatch)
	if batch.Through > grouped { // what came meanwhile is in no story yet
		batch.Entries = slices.DeleteFunc(batch.Entries, func(e store.Entry) bool { return e.Seq > grouped })
		batch.Through, batch.More = grouped, true
	}
	return batch, err
}

// news leaves out the new articles that are no news to this reader.
func (r *reader) news(entries []store.Entry) (kept []store.Entry, err error) {
	for _, entry := range entries {
		isNew := entry.Kind == furrowv1.EventKind_EVENT_KIND_NEW
		isStale := isNew && !r.freshSince.IsZero() && publishedBy(entry.Article).Before(r.freshSince)
		if isNew && !isStale && r.distinctURLs {
			if isStale, err = r.db.ArrivedBefore(entry.Seq, entry.Article.GetId(), r.filter); err != nil {
				return nil, err
			}
		}
		if !isStale {
			kept = append(kept, entry)
		}
	}
	return kept, nil
}

// publishedBy takes a date without a time for the end of its day, and an undated article for as old as its finding.
func publishedBy(a *furrowv1.Article) time.Time {
	if a.GetPublishedAt() != nil && !a.GetPublishedTimeKnown() {
		return a.GetPublishedAt().AsTime().Add(day)
	}
	return cmp.Or(a.GetPublishedAt(), a.GetFirstSeenAt()).AsTime()
}

func (s *service) position(field, cursor string) (store.Position, error) {
	position, err := s.db.Position(cursor)
	if errors.Is(err, store.ErrMalformedCursor) {
		err = settings.Invalid(field, "%v", err)
	}
	return position, err
}
