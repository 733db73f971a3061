// Package robots reads what a site asks of crawlers: robots.txt by RFC 9309,
// and the directives of meta tags and X-Robots-Tag headers.
package robots

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"time"
)

// MaxBytes is how much of a robots.txt is read. RFC 9309 asks for at least 500 KiB.
const MaxBytes = 512 << 10

// Life is the longest that RFC 9309 lets a file be cached, and MaxHops how many redirects it has followed.
const (
	Life    = 24 * time.Hour
	MaxHops = 5
)

// File is a parsed robots.txt. The zero File allows everything.
type File struct {
	groups   []*group
	Sitemaps []string
}

type group struct {
	agents []string
	rules  []rule
	// delays holds a Crawl-delay for each agent up to the last such line. It is
	// outside the RFC and ends no group, yet means only the agents named before it.
	delays []time.Duration
	closed bool // a rule was read, so the next user-agent line starts a new group
}

// Parse reads a robots.txt. It skips what it does not understand, and so never fails.
func Parse(body []byte) *File {
	if len(body) > MaxBytes {
		// The last line is dropped, since a truncated rule could allow more than the whole rule does.
		body = body[:bytes.LastIndexAny(body[:MaxBytes], "\r\n")+1]
	}
	text := string(body)
	for _, mark := range []string{"\xEF\xBB\xBF", "\xEF\xBB", "\xEF"} { // a byte order mark, whole or cut short
		if rest, found := strings.CutPrefix(text, mark); found {
			text = rest
			break
		}
	}
	file := &File{}
	current := &group{closed: true} // takes the rules that stand before any user-agent line
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		switch key, value := splitLine(line); key {
		case "user-agent", "useragent", "user agent":
			if current.closed {
				current = &group{}
				file.groups = append(file.groups, current)
			}
			current.agents = append(current.agents, agentIn(value))
		case "allow", "disallow", "dissallow", "dissalow", "disalow", "diasllow", "disallaw":
			current.closed = true
			if value != "" {
				current.rules = append(current.rules, newRule(key == "allow", value))
			}
		case "crawl-delay":
			seconds, err := strconv.ParseFloat(value, 64)
			for err == nil && seconds >= 0 && len(current.delays) < len(current.agents) {
				current.delays = append(current.delays, time.Duration(min(seconds, 24*60*60)*float64(time.Second)))
			}
		case "sitemap", "site-map":
			file.Sitemaps = append(file.Sitemaps, value)
		}
	}
	return file
}

func splitLine(line string) (key, value string) {
	line, _, _ = strings.Cut(line, "#")
	key, value, found := strings.Cut(line, ":")
	if fields := strings.Fields(line); !found && len(fields) == 2 { // a forgotten colon
		key, value = fields[0], fields[1]
	} else if !found {
		return "", ""
	}
	return strings.ToLower(strings.Trim(key, " \t")), strings.Trim(value, " \t")
}

func agentIn(value string) string {
	if value == "*" || strings.HasPrefix(value, "* ") || strings.HasPrefix(value, "*\t") {
		return "*"
	}
	return Token(value)
}

// Token is the name by which sites address a user agent: its first word, in lower case.
func Token(userAgent string) string {
	end := strings.IndexFunc(userAgent+" ", func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && r != '-' && r != '_'
	})
	return strings.ToLower(userAgent[:end])
}

// Rules are the parts of a robots.txt that apply to one user agent.
type Rules struct {
	rules []rule
	// Delay is the Crawl-delay, or zero.
	Delay time.Duration
}

// For merges the groups that name the user agent, or else those for "*".
func (f *File) For(userAgent string) Rules {
	for _, name := range []string{Token(userAgent), "*"} {
		var merged Rules
		found := false
		for _, g := range f.groups {
			i := slices.Index(g.agents, name)
			if i < 0 || name == "" {
				continue
			}
			found = true
			merged.rules = append(merged.rules, g.rules...)
			if i < len(g.delays) {
				merged.Delay = max(merged.Delay, g.delays[i])
			}
		}
		if found {
			return merged
		}
	}
	return Rules{}
}

// Forbids returns the pattern that disallows a path with its query, if one does.
// The longest matching pattern decides, and Allow wins a tie.
func (r Rules) Forbids(path string) (pattern string, forbidden bool) {
	if path == "/robots.txt" {
		return "", false
	}
	path = encode(path, "*$")
	best := rule{allow: true}
	for _, candidate := range r.rules {
		longer := len(candidate.pattern) - len(best.pattern)
		if (longer > 0 || longer == 0 && candidate.allow) && candidate.matches(path) {
			best = candidate
		}
	}
	if best.allow {
		return "", false
	}
	return best.pattern, true
}
