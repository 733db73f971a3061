// Package demoweb is a small made-up web of farm and other sites, served as an HTTP proxy that forwards nothing.
package demoweb

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"net/http"
	"strings"
	"sync"
	"time"

	"go.yaml.in/yaml/v3"
)

const (
	// Seed is the general newspaper from which the farm sites have to be found.
	Seed = "http://county-post.test/"
	// Listing is a section whose stories are not on the front page.
	Listing = Seed + "farming/"
	// FarmStory is about sheep.
	FarmStory = "http://stock-and-herd.test/health/bluetongue"
	// Lookalike has the same words, and is about something else.
	Lookalike = Seed + "arts/sheep-musical"
)

var (
	//go:embed sites.yaml
	sitesYAML []byte
	//go:embed page.html
	pageHTML string
)

type site struct {
	Name     string
	Partners []string
	// Sections holds the names of listings by their paths.
	Sections map[string]string
	Stories  []*story
}

type story struct {
	Path, Headline, Desk, Text string
	// Section is the path of the listing that links to it, by default the front page.
	Section string
	// Late keeps it off its listing until that is visited a second time, so that a watch has news to find.
	Late      bool
	Published time.Time
}

// Paragraphs is for the template.
func (s *story) Paragraphs() []string {
	return strings.Split(strings.TrimSpace(s.Text), "\n")
}

// Web is an http.Handler.
type Web struct {
	sites map[string]*site
	page  *template.Template
	// visited holds the listings that have been served.
	visited sync.Map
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
			if story.Late {
				story.Published = now
			}
		}
	}
	return web, nil
}

func (web *Web) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	view := struct {
		Site    *site
		Story   *story
		Heading string
		Listed  []*story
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
	case view.Story != nil:
		_ = web.page.Execute(w, view) // fails only if the crawler has hung up
	case r.URL.Path == "/" || view.Site.Sections[r.URL.Path] != "":
		_, again := web.visited.LoadOrStore(r.Host+r.URL.Path, true)
		view.Heading = cmp.Or(view.Site.Sections[r.URL.Path], "Latest")
		view.Listed = view.Site.listed(r.URL.Path, again)
		_ = web.page.Execute(w, view)
	default:
		http.NotFound(w, r)
	}
}

func (s *site) listed(path string, withLate bool) (stories []*story) {
	for _, story := range s.Stories {
		if cmp.Or(story.Section, "/") == path && (withLate || !story.Late) {
			stories = append(stories, story)
		}
	}
	return stories
}
