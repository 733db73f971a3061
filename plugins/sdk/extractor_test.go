package sdk

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"google.golang.org/grpc/codes"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
)

func extractThrough(t *testing.T, page Page, failure error) (*pluginv1.ExtractResponse, error) {
	conn := configuredWith(t, Plugin{NewExtractor: func(Topic) (Extractor, error) {
		return extractorFunc(func(Source) (Page, error) { return page, failure }), nil
	}})
	return pluginv1.NewExtractorServiceClient(conn).Extract(t.Context(), &pluginv1.ExtractRequest{})
}

func TestPageTooLargeHasItsOwnCode(t *testing.T) {
	_, err := extractThrough(t, Page{}, fmt.Errorf("%w: too many rows", ErrPageTooLarge))
	wantStatus(t, err, codes.ResourceExhausted, "the page is too large to extract: too many rows")
	_, err = extractThrough(t, Page{}, errors.New("no body"))
	wantStatus(t, err, codes.InvalidArgument, "no body")
}

func TestOnlyDatedLinksCarryADate(t *testing.T) {
	day := time.Date(2026, 3, 10, 0, 0, 0, 0, time.UTC)
	reply, err := extractThrough(t, Page{Links: []Link{{URL: "/oats", Published: day}, {URL: "/rye"}}}, nil)
	check(t, err)
	links := reply.GetPage().GetLinks()
	if !links[0].GetPublishedAt().AsTime().Equal(day) || links[1].GetPublishedAt() != nil {
		t.Errorf("got %v", links)
	}
}
