package ui

import (
	"bytes"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"strings"

	"github.com/furrow/furrow/plugins/sdk/units"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/api"
)

// Policy is the Content-Security-Policy of the dashboard.
// It ends with the sources of pictures, which a page may add to.
const Policy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; base-uri 'none'; " +
	"form-action 'self'; frame-ancestors 'none'; img-src 'self'"

// page is what a template is given.
type page struct {
	// Name is that of the template, and Tab that of the crawl's tab to show as chosen.
	Name, Tab, Title string
	// Problem says why a form is shown again, or why there is no page.
	Problem string
	Data    any
	// Poll is the URL from which the script renews the elements marked data-live. Default: that of the crawl's state.
	Poll string
	// Judged is the URL from which the script renews the elements marked data-judged, after a mark. It may be empty.
	Judged string
	// status is 200 if zero.
	status int

	// The rest is filled in by render.
	Crawl               *furrowv1.Crawl
	Here, Notice, Theme string
	// Purpose says what the crawl is about, and whether it is a watch.
	Purpose            string
	SignedIn, CanWrite bool
}

// Link is the URL of one of the crawl's pages.
func (p *page) Link(to string, pairs ...string) string {
	return link(to, append([]string{"crawl", p.Crawl.GetName()}, pairs...)...)
}

// parseTemplates gives each page its own copy of the shared files, since each defines "main".
func parseTemplates() map[string]*template.Template {
	shared := template.Must(template.New("").Funcs(functions()).ParseFS(files, "templates/shared/*.html"))
	names, _ := fs.Glob(files, "templates/*.html") // the pattern is sound
	all := map[string]*template.Template{}
	for _, name := range names {
		own := template.Must(template.Must(shared.Clone()).ParseFS(files, name))
		all[strings.TrimSuffix(path.Base(name), ".html")] = own
	}
	return all
}

func functions() template.FuncMap {
	return template.FuncMap{
		"link": link, "join": strings.Join, "number": units.Number, "count": count, "tally": tally,
		"percent": percent, "word": word,
		"published": published, "day": day, "moment": moment, "fromNow": fromNow, "explained": explained,
		"state": stateOf, "active": isActive, "warnings": warningsOf, "health": healthOf,
	}
}

func (r *request) render(p *page) error {
	p.Crawl, p.Here, p.Theme = r.crawl, r.here(), r.theme()
	p.SignedIn = r.rights > api.None && !r.ui.sessions.Tokens.Open()
	p.CanWrite = r.rights == api.Full
	if p.Poll == "" && r.crawl != nil {
		p.Poll = r.link("live")
	}
	if !r.scripted() {
		p.Notice = r.takeNotice()
	}
	if !r.scripted() && r.crawl != nil {
		if settings, err := r.settings(); err == nil { // the page may be the one that tells of an outage
			p.Purpose = purposeOf(settings)
		}
	}
	var out bytes.Buffer
	if err := r.ui.templates[p.Name].ExecuteTemplate(&out, "layout", p); err != nil {
		return fmt.Errorf("render the page: %w", err)
	}
	r.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	r.w.WriteHeader(max(p.status, http.StatusOK))
	_, _ = out.WriteTo(r.w) // only the browser's going away can fail it
	return nil
}
