package ui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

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

type taughtPage struct {
	Joined, Left []item
	// Cut is true if there may have been more.
	Cut bool
}

// showTaught lists the stored articles that have come on topic or gone off it since a checkpoint.
func showTaught(r *request) error {
	since, err := parseCheckpoint(r.value("since"))
	if err != nil {
		return err
	}
	shown, events := &taughtPage{}, 0
	wanted := &furrowv1.ArticleFilter{Crawl: r.crawl.GetName(), IncludeDuplicates: true}
	_, err = r.eachEvent(since.cursor, wanted, func(kind furrowv1.EventKind, article *furrowv1.Article) {
		events++
		isSame := func(i item) bool { return i.GetId() == article.GetId() }
		switch {
		case article.GetFirstSeenAt().AsTime().After(since.at):
		case kind == furrowv1.EventKind_EVENT_KIND_NEW:
			shown.Joined = append(shown.Joined, item{Article: article})
		case kind == furrowv1.EventKind_EVENT_KIND_RETRACTED && slices.ContainsFunc(shown.Joined, isSame):
			shown.Joined = slices.DeleteFunc(shown.Joined, isSame)
		case kind == furrowv1.EventKind_EVENT_KIND_RETRACTED:
			shown.Left = append(shown.Left, item{Article: article})
		}
	})
	if err != nil {
		return err
	}
	shown.Cut = events == maxEvents
	return r.render(&page{Name: "taught", Tab: "review", Title: "What the marks changed", Data: shown})
}
