// Package ui renders the dashboard's pages on the server, from the public API alone.
//
// Every page lies directly under the root and links to the others by relative URLs, so the dashboard also works
// under a reverse proxy's path. A GET changes nothing, and a POST that succeeds redirects to a page.
package ui

import (
	"context"
	"embed"
	"html/template"
	"io/fs"
	"net/http"
	"time"

	"google.golang.org/grpc/metadata"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/api"
)

//go:embed static templates
var files embed.FS

// readTimeout ends a page that the coordinator does not get through. Changes and downloads take as long as they need.
const readTimeout = time.Minute

// UI serves the pages.
type UI struct {
	client       furrowv1.CrawlerServiceClient
	sessions     Sessions
	templates    map[string]*template.Template
	maxFormBytes int64
}

// handler answers a request, or returns what went wrong for an error page.
type handler func(*request) error

// New returns the handler of all pages, forms and static files. The caller refuses other sites' requests.
func New(client furrowv1.CrawlerServiceClient, sessions Sessions, maxFormBytes int) http.Handler {
	ui := &UI{client: client, sessions: sessions, templates: parseTemplates(), maxFormBytes: int64(maxFormBytes)}
	static, _ := fs.Sub(files, "static") // it is there
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(static))
	for pattern, handle := range routes() {
		mux.Handle(pattern, ui.serve(handle))
	}
	return mux
}

func routes() map[string]handler {
	return map[string]handler{
		"GET /sign-in":   showSignIn,
		"POST /sign-in":  signIn,
		"POST /sign-out": signOut,
		"POST /theme":    chooseTheme,

		"GET /{$}":  reads(showCrawls),
		"GET /new":  reads(showNewCrawl),
		"POST /new": writes(createCrawl),

		"GET /articles":    reads(inCrawl(showArticles)),
		"GET /article":     reads(inCrawl(showArticle)),
		"GET /digest":      reads(inCrawl(showDigest)),
		"GET /searches":    reads(inCrawl(showSavedSearches)),
		"GET /standings":   reads(inCrawl(showStandings)),
		"GET /live":        reads(inCrawl(showChanges)),
		"GET /near-misses": reads(inCrawl(showNearMisses)),
		"GET /review":      reads(inCrawl(showReview)),
		"GET /marks":       reads(inCrawl(showMarks)),
		"GET /marked":      needs(api.Full, inCrawl(showMarkResult)),
		"GET /taught":      reads(inCrawl(showTaught)),
		"GET /sources":     reads(inCrawl(showSources)),
		"GET /progress":    reads(inCrawl(showProgress)),
		"GET /explain":     reads(inCrawl(showExplanation)),
		"GET /settings":    reads(inCrawl(showSettings)),
		"GET /confirm":     reads(inCrawl(showConfirmation)),
		"GET /cloud.svg":   reads(inCrawl(sendWordCloud)),
		"GET /export":      needs(api.ReadOnly, inCrawl(exportArticles)),
		"GET /save-digest": needs(api.ReadOnly, inCrawl(saveDigest)),
		"GET /report":      needs(api.ReadOnly, inCrawl(sendReport)),

		"POST /pause":         writes(inCrawl(pauseCrawl)),
		"POST /resume":        writes(inCrawl(resumeCrawl)),
		"POST /stop":          writes(inCrawl(stopCrawl)),
		"POST /delete":        writes(inCrawl(deleteCrawl)),
		"POST /reclassify":    writes(inCrawl(reclassifyCrawl)),
		"POST /settings":      writes(inCrawl(saveSettings)),
		"POST /unmark":        writes(inCrawl(unmarkTeacher)),
		"POST /mark":          writes(inCrawl(markArticle)),
		"POST /remove-seed":   writes(inCrawl(removeSeed)),
		"POST /source":        writes(inCrawl(changeSource)),
		"POST /save-search":   writes(inCrawl(saveSearch)),
		"POST /read-search":   writes(inCrawl(readSavedSearch)),
		"POST /delete-search": writes(inCrawl(deleteSavedSearch)),
		"POST /add-sources":   writes(inCrawl(addSources)),
	}
}

func (ui *UI) serve(handle handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		authorization := ui.sessions.Authorization(r)
		req := &request{
			Request: r, w: w, ui: ui, api: ui.client,
			ctx:    metadata.AppendToOutgoingContext(r.Context(), "authorization", authorization),
			rights: ui.sessions.Tokens.RightsOf(authorization),
		}
		err := req.readForm()
		if err == nil {
			err = handle(req)
		}
		if err != nil {
			req.fail(err)
		}
	})
}

// needs sends a stranger to sign in. The API checks the token again at each call.
func needs(rights api.Rights, handle handler) handler {
	return func(r *request) error {
		switch {
		case r.rights >= rights:
			return handle(r)
		case r.rights == api.None:
			return askToSignIn(r)
		default:
			return errReadOnly()
		}
	}
}

func reads(handle handler) handler {
	return needs(api.ReadOnly, func(r *request) error {
		ctx, cancel := context.WithTimeout(r.ctx, readTimeout)
		defer cancel()
		r.ctx = ctx
		return handle(r)
	})
}

// writes finishes a change even if the user goes on to another page meanwhile.
func writes(handle handler) handler {
	return needs(api.Full, func(r *request) error {
		r.ctx = context.WithoutCancel(r.ctx)
		return handle(r)
	})
}

func inCrawl(handle handler) handler {
	return func(r *request) error {
		if err := r.loadCrawl(r.value("crawl")); err != nil {
			return err
		}
		return handle(r)
	}
}
