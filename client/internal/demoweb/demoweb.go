// Package demoweb is a small made-up web of farm and other sites, served as an HTTP proxy that forwards nothing.
package demoweb

import (
	_ "embed"
	"fmt"
	"html/template"
	"net/http"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// Seed is the general newspaper from which the farm sites have to be found.
const Seed = "http://county-post.test/"

var (
	//go:embed sites.yaml
	sitesYAML []byte
	//go:embed page.html
	pageHTML string
)

type site struct {
	Name     string
	Partners []string
	Stories  []*story
}

type story struct {
	Path, Headline, Desk, Text string
	Published                  time.Time
}

// Paragraphs is for the template.
func (s *story) Paragraphs() []string {
	return strings.Split(strings.TrimSpace(s.Text), "\n")
}

// Web is an http.Handler.
type Web struct {
	sites map[string]*site
	page  *template.Template
}

// New returns the web, with its stories published in the days before now.
func New(now time.Time) (*Web, error) {
	web := &Web{}
	err := yaml.Unmarshal(sitesYAML, &web.sites)
	if err == nil {
		web.page, err = template.New("page").Parse(pageHTML)
	}
	if err != nil {
		return nil, fmt.Errorf("read the demo web: %w", err)
	}
	for _, site := range web.sites {
		for i, story := range site.Stories {
			story.Published = now.Add(-time.Duration(1+i*50) * time.Hour).Truncate(time.Hour)
		}
	}
	return web, nil
}

func (web *Web) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	view := struct {
		Site  *site
		Story *story
	}{Site: web.sites[r.Host]}
	if view.Site == nil {
		http.NotFound(w, r)
		return
	}
	for _, story := range view.Site.Stories {
		if story.Path == r.URL.Path {
			view.Story = story
		}
	}
	switch {
	case r.URL.Path == "/robots.txt":
		_, _ = fmt.Fprint(w, "User-agent: *\nDisallow: /account\n")
	case r.URL.Path == "/" || view.Story != nil:
		_ = web.page.Execute(w, view) // fails only if the crawler has hung up
	default:
		http.NotFound(w, r)
	}
}
