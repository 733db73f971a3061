package client

import (
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// oneArticle sends the article after the cursor, and then ends as it is told.
type oneArticle struct {
	furrowv1.UnimplementedCrawlerServiceServer
	end error
}

func (s oneArticle) StreamArticles(
	request *furrowv1.StreamArticlesRequest, stream grpc.ServerStreamingServer[furrowv1.StreamArticlesResponse],
) error {
	_ = stream.Send(&furrowv1.StreamArticlesResponse{Article: &furrowv1.Article{}, Cursor: request.GetAfter() + "x"})
	if s.end == nil {
		<-stream.Context().Done()
	}
	return s.end
}

// proxied is a reverse proxy before a server that can be replaced.
type proxied struct {
	*Client
	t       *testing.T
	server  *grpc.Server
	backend atomic.Pointer[url.URL]
}

func behindProxy(t *testing.T, end error) *proxied {
	p := &proxied{t: t}
	p.start(end)
	protocols := &http.Protocols{}
	protocols.SetUnencryptedHTTP2(true)
	proxy := httptest.NewUnstartedServer(&httputil.ReverseProxy{
		Transport:     &http.Transport{Protocols: protocols},
		FlushInterval: -1,
		Rewrite:       func(r *httputil.ProxyRequest) { r.SetURL(p.backend.Load()) },
	})
	proxy.Config.Protocols = protocols
	proxy.Start()
	t.Cleanup(proxy.Close)
	var err error
	p.Client, err = New(proxy.Listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.Close() })
	return p
}

func (p *proxied) start(end error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		p.t.Fatal(err)
	}
	server := grpc.NewServer()
	furrowv1.RegisterCrawlerServiceServer(server, oneArticle{end: end})
	go func() { _ = server.Serve(listener) }()
	p.t.Cleanup(server.Stop)
	p.server = server
	p.backend.Store(&url.URL{Scheme: "http", Host: listener.Addr().String()})
}

func TestAStreamBehindAReverseProxyOutlivesRestarts(t *testing.T) {
	p := behindProxy(t, nil)
	var cursors []string
	for message, err := range p.Stream(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		cursors = append(cursors, message.GetCursor())
		if len(cursors) == 3 {
			break
		}
		p.server.Stop()
		p.start(nil)
	}
	if got := strings.Join(cursors, " "); got != "x xx xxx" {
		t.Errorf("got %s", got)
	}
}

func TestTheCoordinatorsOwnFailureEndsAStream(t *testing.T) {
	p := behindProxy(t, status.Error(codes.Internal, "read the stream: unexpected EOF"))
	for message, err := range p.Stream(t.Context(), nil) {
		if status.Code(err) == codes.Internal {
			return
		}
		if message.GetCursor() != "x" {
			t.Fatalf("got %v, %v", message, err)
		}
	}
	t.Error("the stream ended without the error")
}
