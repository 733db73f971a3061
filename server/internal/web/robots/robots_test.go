package robots

import (
	"strings"
	"testing"
	"time"
)

func forbids(file, agent, path string) bool {
	_, forbidden := Parse([]byte(file)).For(agent).Forbids(path)
	return forbidden
}

func TestRules(t *testing.T) {
	const all = "User-agent: *\n"
	for name, c := range map[string]struct {
		file, path string
		forbidden  bool
	}{
		"prefix":                      {all + "Disallow: /paid", "/paid/a", true},
		"paths are case sensitive":    {all + "Disallow: /paid", "/Paid", false},
		"empty disallow":              {all + "Disallow:", "/", false},
		"longest match allows":        {all + "Disallow: /a\nAllow: /a/b", "/a/b/c", false},
		"longest match forbids":       {all + "Allow: /a\nDisallow: /a/b", "/a/b/c", true},
		"allow wins a tie":            {all + "Disallow: /a\nAllow: /a", "/a", false},
		"wildcard":                    {all + "Disallow: /*?print", "/x/y?print=1", true},
		"end anchor":                  {all + "Disallow: /*.pdf$", "/a.pdf.pdf", true},
		"end anchor with more":        {all + "Disallow: /*.pdf$", "/a.pdf?x", false},
		"escaped star is literal":     {all + "Disallow: /a%2Ab", "/a*b", true},
		"UTF-8 pattern":               {all + "Disallow: /grün", "/gr%c3%bcn", true},
		"escaped letters":             {all + "Disallow: /%62ar", "/bar", true},
		"robots.txt itself":           {all + "Disallow: /", "/robots.txt", false},
		"byte order mark and CR":      {"\uFEFFUSER-AGENT : *\rdisallow: /a # paid\r", "/a", true},
		"rule before any group":       {"Disallow: /\n" + all, "/a", false},
		"own group replaces star":     {all + "Disallow: /\nUser-agent: FURROW/2\nDisallow: /b", "/a", false},
		"own groups are merged":       {"User-agent: furrow\nDisallow: /a\n" + all + "Allow: /\nUser-agent: furrow\nDisallow: /b", "/b", true},
		"agents share a group":        {"User-agent: furrow\n\nSitemap: /s\nUser-agent: other\nDisallow: /", "/a", true},
		"longer name is someone else": {"User-agent: furrow-images\nDisallow: /", "/a", false},
	} {
		t.Run(name, func(t *testing.T) {
			if got := forbids(c.file, "Furrow/1.0 (focused)", c.path); got != c.forbidden {
				t.Errorf("forbidden = %v, want %v", got, c.forbidden)
			}
		})
	}
}

func TestCrawlDelayAndSitemaps(t *testing.T) {
	file := Parse([]byte("Sitemap: http://farm.test/s.xml\nUser-agent: *\nCrawl-delay: 2.5\nDisallow: /x\nUser-agent: slow\nCrawl-delay: 1e99"))
	if got := file.For("Furrow").Delay; got != 2500*time.Millisecond {
		t.Errorf("delay = %v", got)
	}
	if got := file.For("slow").Delay; got != 24*time.Hour {
		t.Errorf("an absurd delay = %v, want a day", got)
	}
	if len(file.Sitemaps) != 1 || file.Sitemaps[0] != "http://farm.test/s.xml" {
		t.Errorf("sitemaps = %v", file.Sitemaps)
	}
}

func TestCrawlDelayStaysWithItsOwnAgent(t *testing.T) {
	file := Parse([]byte("User-agent: other\nCrawl-delay: 600\n\nUser-agent: *\nCrawl-delay: 2\nDisallow: /x"))
	if got := file.For("Furrow").Delay; got != 2*time.Second {
		t.Errorf("delay = %v, want 2s", got)
	}
}

func TestRuleCutByTheSizeLimitIsDropped(t *testing.T) {
	head := "User-agent: *\nDisallow: /\n"
	file := head + strings.Repeat("#", MaxBytes-len(head)-len("\nAllow: /")) + "\nAllow: /public\n"
	if !forbids(file, "Furrow", "/private") {
		t.Error("half an Allow rule opened the whole site")
	}
}

func TestDirectives(t *testing.T) {
	for value, want := range map[string]Directives{
		"NOINDEX, follow":                     {NoIndex: true},
		"none":                                {NoIndex: true, NoFollow: true},
		"noindex nofollow":                    {NoIndex: true, NoFollow: true},
		"max-image-preview:none, nofollow":    {NoFollow: true},
		"otherbot: noindex, nofollow":         {},
		"otherbot: noindex, furrow: nofollow": {NoFollow: true},
		"unavailable_after: Fri, 25 Jun 2100 15:00:00 PST, noindex": {NoIndex: true},
	} {
		var got Directives
		if got.Read(value, "Furrow/1"); got != want {
			t.Errorf("%q gives %+v, want %+v", value, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("User-agent: *\nDisallow: /a*b$\nAllow: /a\nCrawl-delay: 3", "/aab")
	f.Fuzz(func(t *testing.T, file, path string) {
		rules := Parse([]byte(file)).For("Furrow")
		if pattern, forbidden := rules.Forbids(path); forbidden == (pattern == "") || rules.Delay < 0 {
			t.Errorf("pattern %q, forbidden %v, delay %v", pattern, forbidden, rules.Delay)
		}
	})
}
