package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

const fullToken, readToken = "full-0123456789abcdef", "read-0123456789abcdef"

// exposed is a furrowd on two ports of loopback.
type exposed struct {
	t             *testing.T
	process       *exec.Cmd
	db, api, page string
	http          *http.Client
}

func expose(t *testing.T, w *web, flags ...string) *exposed {
	e := &exposed{t: t, db: filepath.Join(t.TempDir(), "test.db"), http: &http.Client{}}
	e.process = launch(t, nil, filepath.Join(bin, "furrowd"),
		append([]string{"--db", e.db, "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", "--proxy", w.URL, "--plugin-dir", pluginDir}, flags...)...)
	e.api, e.page = logs(t, e.process, `listening address=(\S+)\n`), "http://"+logs(t, e.process, `dashboard" address=(\S+)\n`)
	return e
}

// ask makes a request of "METHOD /path", with header names and values in turn, and expects a status.
func (e *exposed) ask(status int, line, body string, header ...string) string {
	e.t.Helper()
	method, path, _ := strings.Cut(line, " ")
	request, err := http.NewRequestWithContext(limited(e.t), method, e.page+path, strings.NewReader(body))
	check(e.t, err)
	request.Header.Set("Content-Type", "application/json")
	for pair := range slices.Chunk(header, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	request.Host = request.Header.Get("Host")
	response, err := e.http.Do(request)
	check(e.t, err)
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	check(e.t, err)
	equal(e.t, fmt.Sprint("status of ", line, header), response.StatusCode, status)
	return string(text)
}

const startRequest = `{"seeds": ["` + home + `"], "delay": "0s"}`

func TestTokensGuardEveryCall(t *testing.T) {
	e := expose(t, serve(t, farmSite()), "--token", fullToken, "--read-token", readToken)
	writing := strings.Fields("StartCrawl UpdateCrawl PauseCrawl ResumeCrawl CancelCrawl DeleteCrawl ReclassifyCrawl UpdateSource Acknowledge BackUp SwapPlugin MarkArticles")
	writing = append(writing, "RegisterConsumer", "ResetConsumer", "DeleteConsumer", "CreateCrawl", "ImportPages", "ReadSiteList")
	writing = append(writing, "SaveSearch", "DeleteSavedSearch", "ReportConsumerFault", "ReadPages", "ApplyCrawls")
	conn, err := grpc.NewClient(e.api, grpc.WithTransportCredentials(insecure.NewCredentials()))
	check(t, err)
	defer func() { _ = conn.Close() }()
	methods := furrowv1.File_furrow_v1_crawler_proto.Services().Get(0).Methods()
	for i := range methods.Len() {
		name := string(methods.Get(i).Name())
		code := func(token string) codes.Code {
			ctx := metadata.AppendToOutgoingContext(limited(t), "authorization", "Bearer "+token)
			stream, err := conn.NewStream(ctx, &grpc.StreamDesc{ServerStreams: true}, "/furrow.v1.CrawlerService/"+name)
			check(t, err)
			_, _ = stream.SendMsg(&emptypb.Empty{}), stream.CloseSend()
			return status.Code(stream.RecvMsg(&emptypb.Empty{}))
		}
		equal(t, name+" without a token", code(""), codes.Unauthenticated)
		equal(t, name+" with a wrong one", code(fullToken+"x"), codes.Unauthenticated)
		equal(t, name+" is denied to a reader", code(readToken) == codes.PermissionDenied, slices.Contains(writing, name))
		e.ask(http.StatusUnauthorized, "POST /api/"+name, "{}")
	}
	e.ask(http.StatusForbidden, "POST /api/StartCrawl", startRequest, "Authorization", "Bearer "+readToken)
	e.ask(http.StatusOK, "POST /api/StartCrawl", startRequest, "Authorization", "Bearer "+fullToken)
	password := "Basic " + base64.StdEncoding.EncodeToString([]byte("anyone:"+fullToken))
	for _, line := range []string{"GET /metrics", "GET /feeds/agrarian.atom"} {
		e.ask(http.StatusUnauthorized, line, "")
		e.ask(http.StatusOK, line, "", "Authorization", "Bearer "+readToken)
		e.ask(http.StatusOK, line, "", "Authorization", password)
	}
	e.ask(http.StatusUnauthorized, "POST /api/CancelCrawl", "{}", "Authorization", password)
	e.ask(http.StatusOK, "GET /healthz", "")

	contains(t, fails(t, "crawls", "--server", e.api), "token")
	contains(t, furrow(t, "crawls", "--server", e.api, "--token", readToken).stdout, "agrarian")
	contains(t, furrow(t, "crawls", "--db", e.db).stdout, "agrarian")
	equal(t, "a token is in the log", strings.Contains(halt(e.process, syscall.SIGTERM).stderr, "0123456789abcdef"), false)
}

func TestTLSCoversBothAddresses(t *testing.T) {
	cert, key := certificate(t)
	e := expose(t, serve(t, nil), "--tls-cert", cert, "--tls-key", key)
	furrow(t, "crawls", "--server", e.api, "--tls-ca", cert)
	contains(t, fails(t, "crawls", "--server", e.api), "--tls")
	contains(t, fails(t, "crawls", "--server", e.api, "--tls"), "certificate")

	e.ask(http.StatusBadRequest, "GET /healthz", "")
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM([]byte(readFile(t, cert)))
	e.page, e.http.Transport = strings.Replace(e.page, "http", "https", 1), &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}}
	e.ask(http.StatusOK, "POST /api/ListCrawls", "{}")
}

func TestListeningBeyondLoopbackNeedsAToken(t *testing.T) {
	t.Parallel()
	// The missing certificate stops furrowd before it listens, and after the check that is tested.
	complaint := func(flags ...string) string {
		return finish(command(t, "furrowd", append(flags, "--tls-cert", "missing.pem")...)).stderr
	}
	for _, flag := range []string{"--listen", "--http"} {
		for _, address := range []string{":0", "0.0.0.0:0", "[::]:0"} {
			contains(t, complaint(flag, address), flag, "give a --token, or insist with --allow-anonymous")
			contains(t, complaint(flag, address, "--allow-anonymous"), "missing.pem")
			contains(t, complaint(flag, address, "--read-token", readToken), "missing.pem")
		}
	}
	contains(t, complaint("--token", "short"), "at least 16")
}

func TestAnotherSiteCannotDriveTheDashboard(t *testing.T) {
	e := expose(t, serve(t, nil), "--http-host", "crawler.test")
	const start = "POST /api/StartCrawl"
	e.ask(http.StatusForbidden, start, startRequest, "Origin", "http://evil.test")
	e.ask(http.StatusForbidden, start, startRequest, "Sec-Fetch-Site", "same-site")
	e.ask(http.StatusBadRequest, start, startRequest, "Content-Type", "text/plain")
	e.ask(http.StatusNotFound, "GET /api/StartCrawl", startRequest)
	e.ask(http.StatusForbidden, start, startRequest, "Host", "evil.test", "Origin", "http://evil.test", "Sec-Fetch-Site", "same-origin")
	e.ask(http.StatusForbidden, "GET /feeds/agrarian.atom", "", "Host", "localhost.evil.test")
	equal(t, "crawls", furrow(t, "crawls", "--server", e.api).stdout, "")
	e.ask(http.StatusOK, start, startRequest, "Host", "crawler.test", "Origin", "http://crawler.test")
}
