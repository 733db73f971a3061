package score

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/furrow/furrow/plugins/sdk"
)

// urlParts are those of a URL that say something of its page.
type urlParts struct {
	host, path, query string
}

func urlPartsOf(c *sdk.Candidate) urlParts {
	return splitURL(cmp.Or(c.RedirectedFrom, c.URL))
}

func splitURL(raw string) (a urlParts) {
	_, rest, _ := strings.Cut(raw, "://")
	rest, a.query, _ = strings.Cut(rest, "?")
	a.host, a.path, _ = strings.Cut(rest, "/")
	return a
}

// text gives the words of the path and the query, with nothing between them that would break a phrase.
func (a urlParts) text() string {
	text := a.path + " " + a.query
	if plain, err := url.PathUnescape(text); err == nil {
		text = plain
	}
	return strings.ReplaceAll(text, ".", " ")
}

// name gives the words of the last segment, which for a section or a tag are its name.
func (a urlParts) name() string {
	return urlParts{path: path.Base(a.firstPage().path)}.text()
}

// firstPage is the same for all pages of a listing.
func (a urlParts) firstPage() urlParts {
	first := strings.TrimSuffix(a.path, "/")
	folder, last := path.Split(first)
	if strings.Trim(last, "0123456789") == "" && strings.HasSuffix(folder, "/page/") {
		first = strings.TrimSuffix(folder, "/page/")
	}
	return urlParts{host: a.host, path: first}
}

// section is the first folder of the path, or the first two if the first says nothing.
func (a urlParts) section() string {
	first, rest, nested := strings.Cut(a.path, "/")
	if second, _, deeper := strings.Cut(rest, "/"); deeper && (len(first) <= 2 || first == "news") {
		return first + "/" + second
	}
	if !nested && strings.Count(first, "-") > 1 {
		return ""
	}
	return first
}

// shape reduces a URL to the kinds of its segments and the names of its parameters, such as "w/s?page".
func (a urlParts) shape() string {
	var shape strings.Builder
	for segment := range strings.SplitSeq(a.path, "/") {
		switch {
		case segment == "":
		case strings.Trim(segment, "0123456789") == "":
			shape.WriteByte('n')
		case isSlug(segment):
			shape.WriteByte('s')
		default:
			shape.WriteByte('w')
		}
		shape.WriteByte('/')
	}
	for pair := range strings.FieldsFuncSeq(a.query, func(r rune) bool { return r == '&' }) {
		name, _, _ := strings.Cut(pair, "=")
		shape.WriteString("?" + name)
	}
	return shape.String()
}

// isSlug is true of a headline turned into a path segment.
func isSlug(segment string) bool {
	return strings.Count(segment, "-")+strings.Count(segment, "_") >= 3
}

// isUtilityPage is true of the URLs that sites have for signing in, sharing and the like.
func isUtilityPage(a urlParts) bool {
	isSeparator := func(r rune) bool { return strings.ContainsRune("/&=.", r) }
	for part := range strings.FieldsFuncSeq(strings.ToLower(a.path+"/"+a.query), isSeparator) {
		switch part {
		case "login", "signin", "sign-in", "logout", "register", "signup", "account", "subscribe", "cart", "checkout",
			"print", "share", "sharer", "comments", "replytocom", "privacy", "privacy-policy", "terms", "cookies",
			"contact", "contact-us", "about", "about-us", "advertise", "edit":
			return true
		}
	}
	return false
}

// isRearranged is true of a listing in another order or with a filter, which has nothing that the plain one lacks.
func isRearranged(a urlParts) bool {
	for pair := range strings.SplitSeq(strings.ToLower(a.query), "&") {
		beginsPair := func(name string) bool { return strings.HasPrefix(pair, name) }
		if slices.ContainsFunc([]string{"sort", "order", "filter"}, beginsPair) {
			return true
		}
	}
	return false
}

// isMistyped is true of an absolute link that was written so badly that it resolved as a relative one.
func isMistyped(a urlParts) bool {
	hasScheme := strings.Contains(a.path, "/http:") || strings.Contains(a.path, "/https:")
	return hasScheme || strings.Contains(a.path, "//www.")
}

func isDownload(file string) bool {
	switch strings.ToLower(path.Ext(file)) {
	case ".jpg", ".jpeg", ".png", ".gif", ".webp", ".svg", ".mp3", ".mp4", ".mov",
		".pdf", ".zip", ".doc", ".docx", ".xls", ".xlsx", ".ics", ".css", ".js":
		return true
	}
	return false
}
