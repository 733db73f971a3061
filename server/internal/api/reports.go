package api

import (
	"cmp"
	"context"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/archive/report"
	"github.com/furrow/furrow/server/internal/store"
)

const usageBatch = 500

// crawlsNamed gives the named crawl, or all for no name.
func (s *service) crawlsNamed(name string) ([]*store.Crawl, error) {
	if name == "" {
		return s.db.Crawls(0, -1)
	}
	record, err := s.db.Crawl(name)
	return []*store.Crawl{record}, err
}

func (s *service) RenderReport(
	ctx context.Context, req *furrowv1.RenderReportRequest,
) (*furrowv1.RenderReportResponse, error) {
	records, err := s.crawlsNamed(req.GetCrawl())
	if err = cmp.Or(known("kind", req.GetKind()), err); err != nil {
		return nil, err
	}
	reporter := report.Reporter{DB: s.db, Describe: s.crawls.Summary, ProcessedTexts: s.tools.ProcessedTexts}
	render := reporter.Page
	if req.GetKind() == furrowv1.ReportKind_REPORT_KIND_WORD_CLOUD {
		render = reporter.WordCloud
	}
	content, err := render(ctx, records)
	return &furrowv1.RenderReportResponse{Content: content}, err
}

func (s *service) ListUsage(
	req *furrowv1.ListUsageRequest, stream grpc.ServerStreamingServer[furrowv1.ListUsageResponse],
) error {
	record, err := s.db.Crawl(req.GetCrawl())
	if err = cmp.Or(required("crawl", req.GetCrawl()), err); err != nil {
		return err
	}
	peaks, _, err := s.db.UsagePeaks(record.ID)
	send := func(records []*furrowv1.Usage) error {
		return inParts(records, func(part []*furrowv1.Usage) error {
			return stream.Send(&furrowv1.ListUsageResponse{Records: part})
		})
	}
	var records []*furrowv1.Usage
	for u, readErr := range s.db.Usage(record.ID) {
		if err = cmp.Or(err, readErr); err != nil {
			break
		}
		records = append(records, &furrowv1.Usage{
			Crawl:         record.Name,
			Url:           u.URL,
			RecordedAt:    timestamppb.New(u.At),
			Reason:        u.Reason,
			Elapsed:       durationpb.New(u.Elapsed),
			BytesSent:     u.Sent,
			BytesReceived: u.Received,
			Cpu:           durationpb.New(u.CPU),
			MemoryBytes:   u.Memory,
			Efficiency:    u.Efficiency(peaks),
		})
		if len(records) == usageBatch {
			err, records = send(records), nil
		}
	}
	if err != nil {
		return err
	}
	return send(records)
}

func (s *service) ListLinks(
	req *furrowv1.ListLinksRequest, stream grpc.ServerStreamingServer[furrowv1.ListLinksResponse],
) error {
	record, err := s.db.Crawl(req.GetCrawl())
	if err = cmp.Or(required("crawl", req.GetCrawl()), err); err != nil {
		return err
	}
	for edges, err := range s.db.Edges(record) {
		if err == nil {
			err = inParts(edges, func(part []*furrowv1.Edge) error {
				return stream.Send(&furrowv1.ListLinksResponse{Edges: part})
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *service) GetServer(ctx context.Context, _ *furrowv1.GetServerRequest) (*furrowv1.GetServerResponse, error) {
	return &furrowv1.GetServerResponse{Version: furrowv1.Release, ReadOnly: s.tokens.rightsIn(ctx) < Full}, nil
}
