package robots

import "strings"

// Directives are what a page asks in its robots meta tags and X-Robots-Tag headers.
type Directives struct {
	NoIndex  bool
	NoFollow bool
}

// Read adds the directives of one header or tag. Those after "name:" count
// only if that is the user agent's name.
func (d *Directives) Read(value, userAgent string) {
	applies := true
	for part := range strings.SplitSeq(strings.ToLower(value), ",") {
		if name, rest, found := strings.Cut(part, ":"); found {
			name = strings.TrimSpace(name)
			if strings.HasPrefix(name, "max-") || name == "unavailable_after" || Token(name) != name {
				continue // a directive with a value, or a piece of its date
			}
			applies, part = name == Token(userAgent), rest
		}
		for word := range strings.FieldsFuncSeq(part, func(r rune) bool { return r == ' ' || r == ';' }) {
			d.NoIndex = d.NoIndex || applies && (word == "noindex" || word == "none")
			d.NoFollow = d.NoFollow || applies && (word == "nofollow" || word == "none")
		}
	}
}
