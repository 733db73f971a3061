package ui

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// checkpoint is a place in the stream with its time. The time tells an article that was judged again from one
// that a running crawl has fetched since.
type checkpoint struct {
	cursor string
	at     time.Time
}

func (r *request) checkpoint() (checkpoint, error) {
	cursor, err := r.cursor()
	return checkpoint{cursor, time.Now()}, err
}

func (c checkpoint) String() string {
	return fmt.Sprintf("%s.%d", c.cursor, c.at.UnixMicro())
}

func parseCheckpoint(text string) (checkpoint, error) {
	cursor, at, _ := strings.Cut(text, ".")
	micros, err := strconv.ParseInt(at, 10, 64)
	if err != nil {
		return checkpoint{}, invalid("this link is damaged")
	}
	return checkpoint{cursor, time.UnixMicro(micros)}, nil
}

// changesSince counts the stored articles that have joined the archive or left it, and lists up to limit of each.
func (r *request) changesSince(since checkpoint, limit int32) (*furrowv1.CompareArchiveResponse, error) {
	return r.api.CompareArchive(r.ctx, &furrowv1.CompareArchiveRequest{
		Crawl: r.crawl.GetName(), Cursor: since.cursor, StoredBy: timestamppb.New(since.at), Limit: limit,
	})
}

func showTaught(r *request) error {
	since, err := parseCheckpoint(r.value("since"))
	if err != nil {
		return err
	}
	changes, err := r.changesSince(since, apiPageSize)
	if err != nil {
		return err
	}
	return r.render(&page{Name: "taught", Tab: "review", Title: "What the marks changed", Data: changes})
}
