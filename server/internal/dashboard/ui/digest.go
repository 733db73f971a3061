package ui

import (
	"strconv"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

const maxDigestDays = 366

type digestPage struct {
	*furrowv1.Digest
	Narrowed bool
	Periods  []digestPeriod
}

type digestPeriod struct {
	Label, Link string
	Chosen      bool
}

// showDigest covers the last few days, unless the filter has dates of its own.
func showDigest(r *request) error {
	f := r.filter().withoutQuestion()
	wanted, err := f.forAPI(r.crawl.GetName())
	if err != nil {
		return err
	}
	wanted.Match = f.Query
	days, _ := strconv.Atoi(r.value("days")) // anything else is one
	days = min(max(days, 1), maxDigestDays)
	dated := f.From != "" || f.To != ""
	if !dated {
		wanted.Since = timestamppb.New(time.Now().AddDate(0, 0, -days))
	}
	reply, err := r.api.GetDigest(r.ctx, &furrowv1.GetDigestRequest{Filter: wanted})
	if err != nil {
		return err
	}
	f.From, f.To = "", ""
	shown := &digestPage{Digest: reply.GetDigest(), Narrowed: f != filter{}}
	for _, n := range []int{1, 7, 30} {
		to := r.link("digest", f.pairs("days", strconv.Itoa(n))...)
		shown.Periods = append(shown.Periods, digestPeriod{count(int64(n), "day"), to, n == days && !dated})
	}
	return r.render(&page{Name: "digest", Tab: "articles", Title: "Digest", Data: shown})
}
