package ui

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/furrow/furrow/plugins/sdk/textfile"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

const exportPageSize = 1000

// exportArticles sends every page of a list, in the list's order.
func exportArticles(r *request) error {
	f := r.filter()
	page, err := r.findArticles(f, "", exportPageSize)
	if err != nil {
		return err
	}
	write := writeCSV
	if r.value("format") == "jsonl" {
		r.offerAsFile("application/jsonl; charset=utf-8", ".jsonl")
		write = writeJSONL
	} else {
		r.offerAsFile("text/csv; charset=utf-8", ".csv")
		_, _ = io.WriteString(r.w, csvHeader) // the next write fails too
	}
	for err == nil {
		err = write(r.w, page.items)
		if err == nil && page.next == "" {
			return nil
		}
		if err == nil {
			page, err = r.findArticles(f, page.next, exportPageSize)
		}
	}
	panic(http.ErrAbortHandler) // so that the browser does not take a part for the whole
}

func writeJSONL(out io.Writer, items []item) error {
	for _, i := range items {
		line, err := protojson.MarshalOptions{UseProtoNames: true, EmitUnpopulated: true}.Marshal(i.Article)
		if err != nil {
			return fmt.Errorf("write article %s as JSON: %w", i.GetId(), err)
		}
		if _, err := out.Write(append(line, '\n')); err != nil {
			return err
		}
	}
	return nil
}

// csvHeader begins with the byte order mark by which a spreadsheet knows UTF-8.
const csvHeader = "\uFEFFid,headline,url,site,published_at,first_seen_at,authors,category,language,summary,text," +
	"labels,relevance,score\n"

func writeCSV(out io.Writer, items []item) error {
	rows := make([][]string, len(items))
	for n, i := range items {
		rows[n] = []string{
			i.GetId(), i.GetHeadline(), i.GetUrl(), i.GetSite(),
			timeCell(i.GetPublishedAt()), timeCell(i.GetFirstSeenAt()),
			strings.Join(i.GetAuthors(), "; "), i.GetCategory(), i.GetLanguage(), i.GetSummary(), i.GetText(),
			textfile.Pairs(i.GetLabels()), fmt.Sprint(i.GetRelevance()), fmt.Sprint(i.GetScore()),
		}
	}
	return textfile.WriteCSV(out, rows...)
}

func timeCell(t *timestamppb.Timestamp) string {
	if t == nil {
		return ""
	}
	return t.AsTime().Format(time.RFC3339)
}

func sendReport(r *request) error {
	reply, err := r.api.RenderReport(r.ctx, &furrowv1.RenderReportRequest{Crawl: r.crawl.GetName()})
	if err != nil {
		return err
	}
	r.offerAsFile("text/html; charset=utf-8", ".html")
	_, _ = io.WriteString(r.w, reply.GetContent())
	return nil
}

func sendWordCloud(r *request) error {
	reply, err := r.api.RenderReport(r.ctx,
		&furrowv1.RenderReportRequest{Crawl: r.crawl.GetName(), Kind: furrowv1.ReportKind_REPORT_KIND_WORD_CLOUD})
	if err != nil {
		return err
	}
	r.w.Header().Set("Content-Type", "image/svg+xml")
	_, _ = io.WriteString(r.w, reply.GetContent())
	return nil
}
