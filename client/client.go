// Package client is the Go client of a Furrow coordinator. It has every RPC of
// furrow.v1.CrawlerService, and iterators that page and reconnect by themselves.
package client

import (
	"context"
	"crypto/tls"
	"fmt"
	"iter"
	"math"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// window is how many bytes a stream may run ahead of its reader.
const window = 1 << 20

// Client is a connection to one coordinator. It is safe for concurrent use.
type Client struct {
	furrowv1.CrawlerServiceClient
	conn *grpc.ClientConn
}

// New returns a client for HOST:PORT or unix:PATH. It connects when first used.
// The options come after the client's own, and so override them. Replies come whole, unless
// grpc.MaxCallRecvMsgSize sets a limit for the coordinator to cut them to.
func New(address string, options ...grpc.DialOption) (*Client, error) {
	conn, err := grpc.NewClient(address, append([]grpc.DialOption{
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithNoProxy(), // the environment's proxy is for crawling
		grpc.WithDisableServiceConfig(),
		grpc.WithStaticStreamWindowSize(window), grpc.WithStaticConnWindowSize(16 * window),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)),
		grpc.WithChainUnaryInterceptor(announceLimit), grpc.WithChainStreamInterceptor(announceStreamLimit),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 30 * time.Second}),
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff: backoff.Config{
				BaseDelay:  retryPause,
				Multiplier: 1.6,
				Jitter:     0.2,
				MaxDelay:   5 * time.Second,
			},
			MinConnectTimeout: 10 * time.Second,
		}),
	}, options...)...)
	if err != nil {
		return nil, fmt.Errorf("use the coordinator at %s: %w", address, err)
	}
	return &Client{CrawlerServiceClient: furrowv1.NewCrawlerServiceClient(conn), conn: conn}, nil
}

// WithToken sends a bearer token with each call. Add WithTLS unless the way to the coordinator is private.
func WithToken(token string) grpc.DialOption {
	return grpc.WithPerRPCCredentials(bearer(token))
}

// WithTLS connects over TLS. With a nil config, the system's authorities are trusted.
func WithTLS(config *tls.Config) grpc.DialOption {
	return grpc.WithTransportCredentials(credentials.NewTLS(config))
}

type bearer string

func (b bearer) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return map[string]string{"authorization": "Bearer " + string(b)}, nil
}

func (bearer) RequireTransportSecurity() bool { return false }

// Close ends the connection and the calls on it.
func (c *Client) Close() error {
	return c.conn.Close()
}

// Articles yields the stored articles that pass the filter, which may be nil. An error ends it.
func (c *Client) Articles(ctx context.Context, filter *furrowv1.ArticleFilter) iter.Seq2[*furrowv1.Article, error] {
	return pages(func(token string) ([]*furrowv1.Article, string, error) {
		page, err := c.ListArticles(ctx, &furrowv1.ListArticlesRequest{Filter: filter, PageSize: 500, PageToken: token})
		return page.GetArticles(), page.GetNextPageToken(), err
	})
}

// Crawls yields every crawl, the oldest first. An error ends it.
func (c *Client) Crawls(ctx context.Context) iter.Seq2[*furrowv1.Crawl, error] {
	return pages(func(token string) ([]*furrowv1.Crawl, string, error) {
		page, err := c.ListCrawls(ctx, &furrowv1.ListCrawlsRequest{PageToken: token})
		return page.GetCrawls(), page.GetNextPageToken(), err
	})
}

// Sources yields a crawl's sites by name. An error ends it.
func (c *Client) Sources(ctx context.Context, crawl string) iter.Seq2[*furrowv1.Source, error] {
	return pages(func(token string) ([]*furrowv1.Source, string, error) {
		page, err := c.ListSources(ctx, &furrowv1.ListSourcesRequest{Crawl: crawl, PageSize: 1000, PageToken: token})
		return page.GetSources(), page.GetNextPageToken(), err
	})
}

// Search yields the articles that match a query and pass the filter, which may be nil, the best first.
// An error ends it.
func (c *Client) Search(
	ctx context.Context, query string, filter *furrowv1.ArticleFilter,
) iter.Seq2[*furrowv1.SearchResult, error] {
	return c.search(ctx, &furrowv1.SearchArticlesRequest{Query: query, Filter: filter})
}

// SearchAbout is Search for a question in plain words, of which an article need have only one.
func (c *Client) SearchAbout(
	ctx context.Context, question string, filter *furrowv1.ArticleFilter,
) iter.Seq2[*furrowv1.SearchResult, error] {
	return c.search(ctx, &furrowv1.SearchArticlesRequest{About: question, Filter: filter})
}

func (c *Client) search(
	ctx context.Context, request *furrowv1.SearchArticlesRequest,
) iter.Seq2[*furrowv1.SearchResult, error] {
	request.PageSize = 20 // most callers want only the first few
	return pages(func(token string) ([]*furrowv1.SearchResult, string, error) {
		request.PageToken = token
		page, err := c.SearchArticles(ctx, request)
		request.PageSize = min(4*request.GetPageSize(), 1000)
		return page.GetResults(), page.GetNextPageToken(), err
	})
}

func pages[T any](list func(token string) (items []*T, next string, err error)) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		for token, first := "", true; first || token != ""; first = false {
			items, next, err := list(token)
			token = next
			if err != nil {
				yield(nil, err)
				return
			}
			for _, item := range items {
				if !yield(item, nil) {
					return
				}
			}
		}
	}
}
