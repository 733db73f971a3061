package robots

import (
	"fmt"
	"strings"

	"github.com/furrow/furrow/server/internal/web/weburl"
)

type rule struct {
	allow    bool
	pattern  string
	pieces   []string // the literal text between wildcards
	anchored bool
}

func newRule(allow bool, pattern string) rule {
	pattern = encode(pattern, "")
	body, anchored := strings.CutSuffix(pattern, "$")
	pieces := strings.Split(strings.ReplaceAll(body, "$", "%24"), "*")
	return rule{allow: allow, pattern: pattern, anchored: anchored, pieces: pieces}
}

// matches never backtracks: the earliest place for each piece is always as good as any.
func (r rule) matches(path string) bool {
	rest, ok := strings.CutPrefix(path, r.pieces[0])
	if !ok {
		return false
	}
	last := len(r.pieces) - 1
	for i := 1; i <= last; i++ {
		if i == last && r.anchored {
			return strings.HasSuffix(rest, r.pieces[i])
		}
		if _, rest, ok = strings.Cut(rest, r.pieces[i]); !ok {
			return false
		}
	}
	return !r.anchored || rest == ""
}

// encode brings a path or a pattern to one spelling, escaping the bytes in
// special as well as those that a URL never holds bare.
func encode(s, special string) string {
	var out strings.Builder
	for i := range len(s) {
		if c := s[i]; c > '~' || c <= ' ' || strings.IndexByte(special+"\"<>`{}|^'", c) >= 0 {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return weburl.NormalizeEscapes(out.String())
}
