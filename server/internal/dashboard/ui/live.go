package ui

import (
	"context"
	"errors"
	"io"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// maxEvents is how far one request reads on in the stream.
const maxEvents = 1000

// cursor is the end of the stream.
func (r *request) cursor() (string, error) {
	reply, err := r.api.ListArticles(r.ctx, &furrowv1.ListArticlesRequest{NewestFirst: true, PageSize: 1})
	return reply.GetCursor(), err
}

// eachEvent passes on up to maxEvents that follow a cursor, and returns the cursor to go on from.
func (r *request) eachEvent(
	after string, wanted *furrowv1.ArticleFilter, use func(furrowv1.EventKind, *furrowv1.Article),
) (string, error) {
	ctx, cancel := context.WithCancel(r.ctx)
	defer cancel()
	stream, err := r.api.StreamArticles(ctx,
		&furrowv1.StreamArticlesRequest{After: after, Filter: wanted, IncludeChanges: true, IncludeProgress: true})
	if err != nil {
		return "", err
	}
	for range maxEvents {
		event, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return "", err
		}
		after = event.GetCursor()
		use(event.GetKind(), event.GetArticle())
	}
	return after, nil
}

// changes tells the script what has happened to a list since a cursor.
type changes struct {
	Cursor string
	// Listed says of each article that has come or gone, by its id, whether it belongs in the list now.
	Listed map[string]bool
}

// showChanges answers the script's polls. They are short, since a browser has only six connections for all its tabs.
func showChanges(r *request) error {
	p := &page{Name: "live"}
	if r.value("after") == "" {
		return r.render(p)
	}
	f := r.filter()
	wanted, err := f.forAPI(r.crawl.GetName())
	if err != nil {
		return err
	}
	if f.isExact() {
		wanted.Match = f.Query
	}
	found := &changes{Listed: map[string]bool{}}
	found.Cursor, err = r.eachEvent(r.value("after"), wanted, func(kind furrowv1.EventKind, a *furrowv1.Article) {
		switch {
		case kind == furrowv1.EventKind_EVENT_KIND_RETRACTED:
			found.Listed[a.GetId()] = false
		case kind == furrowv1.EventKind_EVENT_KIND_NEW && wanted.GetMatch() == f.Query:
			found.Listed[a.GetId()] = true
		}
	})
	if status.Code(err) == codes.OutOfRange { // retention or a restore has taken that history
		found.Cursor, err = r.cursor()
	}
	if err != nil {
		return err
	}
	p.Data = found
	return r.render(p)
}
