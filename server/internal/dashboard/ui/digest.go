package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

type digestPage struct {
	filterForm
	// Stories are those of this page, by rank. They are the numbers First to Last of Total.
	Stories            []*furrowv1.DigestStory
	First, Last, Total int64
	Digest             *furrowv1.Digest
	// Quiet is true if the last 24 hours had nothing, and an earlier day is shown.
	Quiet                bool
	Saved                []savedSearch
	Paging               paging
	Articles, HTML, JSON string
}

// digest has the stories of the very articles that a list with the same filter has.
func (r *request) digest(f filter, offset, limit int32) (*digestPage, error) {
	shown := &digestPage{filterForm: filterForm{Filter: f}}
	wanted, err := f.withQuery(r.crawl.GetName())
	if err != nil {
		return shown, err
	}
	wanted.Since = cmp.Or(wanted.GetSince(), timestamppb.New(time.Time{})) // or the API would take a day
	reply, err := r.api.GetDigest(r.ctx,
		&furrowv1.GetDigestRequest{Filter: wanted, ByPublication: true, Offset: offset, Limit: limit})
	shown.Digest = reply.GetDigest()
	for _, section := range shown.Digest.GetSections() {
		shown.Stories = append(shown.Stories, section.GetStories()...)
	}
	slices.SortFunc(shown.Stories, func(a, b *furrowv1.DigestStory) int { return int(a.GetRank() - b.GetRank()) })
	shown.Total = int64(shown.Digest.GetStoryCount())
	shown.First, shown.Last = int64(offset)+1, min(int64(offset)+int64(limit), shown.Total)
	return shown, err
}

// latestDay is the last 24 hours, or if those have no article, the last day that has.
func (r *request) latestDay(f filter) filter {
	f.Sort = latestFirst
	latest, _ := r.findArticles(f, "", 1) // the digest meets any mistake again
	f.Sort, f.Days = "", "1"
	for _, article := range latest.items {
		if at := cmp.Or(article.GetPublishedAt(), article.GetFirstSeenAt()).AsTime(); time.Since(at) > 24*time.Hour {
			f.From, f.To, f.Days = at.Format(time.DateOnly), at.Format(time.DateOnly), ""
		}
	}
	return f
}

func showDigest(r *request) error {
	f := r.filter()
	f.About = ""
	isDefault := f.Period() == "" && f.Days != allDays
	if isDefault {
		f = r.latestDay(f)
	}
	offset, _ := strconv.ParseInt(r.pageToken(), 10, 32) // anything else is the first
	shown, problem := r.digest(f, int32(max(offset, 0)), pageSize)
	next := ""
	if shown.Last < shown.Total {
		next = strconv.FormatInt(shown.Last, 10)
	}
	shown.Quiet, shown.Paging = isDefault && f.Days == "", r.paging("digest", next, f.pairs()...)
	shown.Articles = r.link("articles", f.pairs()...)
	shown.HTML = r.link("save-digest", f.pairs()...)
	shown.JSON = r.link("save-digest", f.pairs("format", "json")...)
	var formErr, savedErr error
	shown.filterForm, formErr = r.filterForm("digest", f)
	shown.Saved, savedErr = r.savedSearches()
	if err := cmp.Or(formErr, savedErr); err != nil {
		return err
	}
	return r.renderProblem(&page{Name: "digest", Tab: "digest", Title: "Stories", Data: shown}, problem)
}

// saveDigest sends a file that needs nothing of the dashboard.
func saveDigest(r *request) error {
	shown, err := r.digest(r.filter(), 0, apiPageSize)
	if err != nil {
		return err
	}
	if r.value("format") == "json" {
		content, err := protojson.MarshalOptions{UseProtoNames: true, Multiline: true}.Marshal(shown.Digest)
		if err != nil {
			return fmt.Errorf("write the digest as JSON: %w", err)
		}
		r.offerAsFile("application/json", "-digest.json")
		_, _ = r.w.Write(content) // only the browser's going away can fail it
		return nil
	}
	r.offerAsFile("text/html; charset=utf-8", "-digest.html")
	return r.ui.templates["digest"].ExecuteTemplate(r.w, "file", &page{Crawl: r.crawl, Data: shown})
}
