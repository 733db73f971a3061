package api

import furrowv1 "github.com/furrow/furrow/proto/furrow/v1"

func (s *service) ApplyCrawls(
	req *furrowv1.ApplyCrawlsRequest, stream furrowv1.CrawlerService_ApplyCrawlsServer,
) error {
	return s.crawls.Apply(stream.Context(), req, stream.Send)
}
