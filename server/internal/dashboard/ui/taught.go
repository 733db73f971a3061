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

// add takes in an event. One that undoes an earlier one leaves the article in neither list.
func (p *taughtPage) add(kind furrowv1.EventKind, article *furrowv1.Article) {
	list, opposite := &p.Joined, &p.Left
	if kind == furrowv1.EventKind_EVENT_KIND_RETRACTED {
		list, opposite = opposite, list
	} else if kind != furrowv1.EventKind_EVENT_KIND_NEW {
		return
	}
	earlier := slices.IndexFunc(*opposite, func(i item) bool { return i.GetId() == article.GetId() })
	if earlier >= 0 {
		*opposite = slices.Delete(*opposite, earlier, earlier+1)
		return
	}
	*list = append(*list, item{Article: article})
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
		if !article.GetFirstSeenAt().AsTime().After(since.at) {
			shown.add(kind, article)
		}
	})
	if err != nil {
		return err
	}
	shown.Cut = events == maxEvents
	return r.render(&page{Name: "taught", Tab: "review", Title: "What the marks changed", Data: shown})
}
