package api

import (
	"context"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/explain"
	"github.com/furrow/furrow/server/internal/settings"
)

// watchInterval is how often a watched crawl's progress is read. A change of state is sent at once.
const watchInterval = 200 * time.Millisecond

// operate runs an operation on the named crawl, and describes the crawl as it is afterwards.
func (s *service) operate(field, name string, operation func() error) (*furrowv1.Crawl, error) {
	if err := required(field, name); err != nil {
		return nil, err
	}
	if err := operation(); err != nil {
		return nil, err
	}
	return s.crawls.Get(name)
}

func (s *service) StartCrawl(ctx context.Context, req *furrowv1.CrawlSettings) (*furrowv1.StartCrawlResponse, error) {
	head, err := s.db.Head()
	if err != nil {
		return nil, err
	}
	started, err := s.crawls.Start(ctx, req)
	if err != nil {
		return nil, err
	}
	view, err := s.crawls.Get(started.Name)
	return &furrowv1.StartCrawlResponse{Crawl: view, Cursor: s.db.Cursor(head), Notices: started.Notices}, err
}

func (s *service) CreateCrawl(
	ctx context.Context, req *furrowv1.CreateCrawlRequest,
) (*furrowv1.CreateCrawlResponse, error) {
	started, err := s.crawls.Create(ctx, req.GetSettings())
	if err != nil {
		return nil, err
	}
	view, err := s.crawls.Get(started.Name)
	return &furrowv1.CreateCrawlResponse{Crawl: view, Notices: started.Notices}, err
}

func (s *service) GetCrawl(ctx context.Context, req *furrowv1.GetCrawlRequest) (*furrowv1.GetCrawlResponse, error) {
	view, err := s.operate("name", req.GetName(), func() error { return nil })
	switch {
	case err == nil && req.GetAsGiven():
		view.Settings, err = s.crawls.Given(req.GetName())
	case view.GetSettings().GetSeedSearch() != "" && s.tokens.rightsIn(ctx) < Full:
		view.Settings.SeedSearch = new(settings.WithoutKey(view.GetSettings().GetSeedSearch()))
	}
	return &furrowv1.GetCrawlResponse{Crawl: view}, err
}

func (s *service) UpdateCrawl(
	ctx context.Context, req *furrowv1.UpdateCrawlRequest,
) (*furrowv1.UpdateCrawlResponse, error) {
	view, err := s.operate("name", req.GetName(), func() error { return s.crawls.Update(ctx, req) })
	return &furrowv1.UpdateCrawlResponse{Crawl: view}, err
}

func (s *service) PauseCrawl(_ context.Context, req *furrowv1.PauseCrawlRequest) (*furrowv1.PauseCrawlResponse, error) {
	view, err := s.operate("name", req.GetName(), func() error { return s.crawls.Pause(req.GetName()) })
	return &furrowv1.PauseCrawlResponse{Crawl: view}, err
}

func (s *service) ResumeCrawl(
	ctx context.Context, req *furrowv1.ResumeCrawlRequest,
) (*furrowv1.ResumeCrawlResponse, error) {
	head, err := s.db.Head()
	if err != nil {
		return nil, err
	}
	view, err := s.operate("name", req.GetName(), func() error { return s.crawls.Resume(ctx, req.GetName()) })
	return &furrowv1.ResumeCrawlResponse{Crawl: view, Cursor: s.db.Cursor(head)}, err
}

func (s *service) CancelCrawl(
	_ context.Context, req *furrowv1.CancelCrawlRequest,
) (*furrowv1.CancelCrawlResponse, error) {
	view, err := s.operate("name", req.GetName(), func() error { return s.crawls.Cancel(req.GetName()) })
	return &furrowv1.CancelCrawlResponse{Crawl: view}, err
}

func (s *service) DeleteCrawl(
	_ context.Context, req *furrowv1.DeleteCrawlRequest,
) (*furrowv1.DeleteCrawlResponse, error) {
	if err := required("name", req.GetName()); err != nil {
		return nil, err
	}
	return &furrowv1.DeleteCrawlResponse{}, s.crawls.Delete(req.GetName())
}

func (s *service) ListCrawls(_ context.Context, req *furrowv1.ListCrawlsRequest) (*furrowv1.ListCrawlsResponse, error) {
	limit, after, err := paging(req.GetPageSize(), req.GetPageToken())
	if err != nil {
		return nil, err
	}
	records, err := s.db.Crawls(after, limit+1)
	if err != nil {
		return nil, err
	}
	reply := &furrowv1.ListCrawlsResponse{}
	if len(records) > limit {
		records, reply.NextPageToken = records[:limit], pageToken(records[limit-1].ID)
	}
	for _, record := range records {
		view, err := s.crawls.Summary(record)
		if err != nil {
			return nil, err
		}
		reply.Crawls = append(reply.Crawls, view)
	}
	if n := countThatFits(reply.GetCrawls()); n < len(records) {
		reply.Crawls, reply.NextPageToken = reply.GetCrawls()[:n], pageToken(records[n-1].ID)
	}
	return reply, nil
}

func (s *service) WatchCrawl(
	req *furrowv1.WatchCrawlRequest, stream grpc.ServerStreamingServer[furrowv1.WatchCrawlResponse],
) error {
	if err := required("name", req.GetName()); err != nil {
		return err
	}
	var sent *furrowv1.Crawl
	for tick := time.Tick(watchInterval); ; {
		changed := s.db.NextStateChange()
		record, err := s.db.Crawl(req.GetName())
		if err != nil {
			return err
		}
		view, err := s.crawls.Summary(record)
		if err == nil && !proto.Equal(view, sent) {
			sent, err = view, stream.Send(&furrowv1.WatchCrawlResponse{Crawl: view})
		}
		if err != nil || view.GetState() != furrowv1.CrawlState_CRAWL_STATE_RUNNING && view.GetRetryAt() == nil {
			return err
		}
		select {
		case <-changed:
		case <-tick:
		case <-stream.Context().Done():
			return stream.Context().Err()
		}
	}
}

//nolint:revive // the name is generated
func (s *service) ExplainUrl(
	_ context.Context, req *furrowv1.ExplainUrlRequest,
) (*furrowv1.ExplainUrlResponse, error) {
	url, err := settings.ParseURL("url", req.GetUrl())
	if err != nil {
		return nil, err
	}
	records, err := s.crawlsNamed(req.GetCrawl())
	if err != nil {
		return nil, err
	}
	reply := &furrowv1.ExplainUrlResponse{}
	for _, record := range records {
		known, err := s.db.Committed(record.ID).AsKnown(url, req.GetUrl())
		if err != nil {
			return nil, err
		}
		explanation, err := explain.URL(s.db, record, known)
		if err != nil {
			return nil, err
		}
		reply.Explanations = append(reply.Explanations, explanation)
	}
	return reply, nil
}

func (s *service) ReclassifyCrawl(
	ctx context.Context, req *furrowv1.ReclassifyCrawlRequest,
) (*furrowv1.ReclassifyCrawlResponse, error) {
	if err := required("name", req.GetName()); err != nil {
		return nil, err
	}
	return s.crawls.Reclassify(ctx, req)
}
