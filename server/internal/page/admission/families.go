package admission

import (
	neturl "net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/furrow/furrow/server/internal/web/weburl"
)

const (
	digits = "0123456789"
	// maxFamilyDepth makes one family of all the paths that go deeper.
	maxFamilyDepth = 6
	// stemLength is how much of their names the pages at the top have to share.
	stemLength = 12
)

// families name the groups of similar URLs that one URL belongs to. Any of them may be empty.
type families struct {
	// narrow holds those that differ only in their numbers, their last segment or the values of their parameters.
	narrow string
	// broad holds those of one depth in one top folder, or all queries to one path.
	broad string
	// tail holds those with the same last segment, or at the top those whose names begin alike.
	// A mistyped link in a template makes such a family.
	tail string
}

var pageNumber = regexp.MustCompile(`(?i)(?:[/?&](?:page|paged|pagina|seite|strona|offset|start)[/=-]?\d+)(?:$|[/&.])`)

// IsPager is true of the URL of a listing's further page.
func IsPager(url weburl.URL) bool {
	return pageNumber.MatchString(url.Path + url.Query)
}

// familiesOf keeps a listing's further pages apart from its tags and filters, which are far more often waste.
func familiesOf(url weburl.URL) families {
	f := familiesByShape(url)
	if f.broad != "" && IsPager(url) {
		f.broad += " pages" + strings.Repeat("&", strings.Count(url.Query, "&"))
	}
	return f
}

func familiesByShape(url weburl.URL) families {
	if strings.Contains(url.Path, "%") { // the digits of escapes are no numbers
		if plain, err := neturl.PathUnescape(url.Path); err == nil {
			url.Path = plain
		}
	}
	urlPath := strings.TrimSuffix(url.Path, "/")
	f := families{narrow: numberFamily(url.Path), tail: tailFamily(url.Path)}
	isScript := isPageExtension(path.Ext(urlPath))
	if url.Query != "" {
		f.broad = f.narrow + "?"
		if f.narrow == "" {
			f.broad = urlPath + "?"
		}
		if f.narrow == "" && !isScript && folderFamily(urlPath) != "" {
			f.narrow = folderFamily(urlPath) + "?" + parameterNames(url.Query)
		} else {
			f.narrow = f.broad + parameterNames(url.Query)
		}
		return f
	}
	if f.narrow == "" {
		f.narrow = folderFamily(urlPath)
	}
	top, rest, isDeep := strings.Cut(strings.TrimPrefix(urlPath, "/"), "/")
	if isDeep && !strings.ContainsAny(top, digits) {
		f.broad = "/" + top + strings.Repeat("/**", min(strings.Count(rest, "/")+1, maxFamilyDepth))
	}
	return f
}

func numberFamily(urlPath string) string {
	digit := strings.IndexAny(urlPath, digits)
	if digit < 0 {
		return ""
	}
	folder := urlPath[:strings.LastIndexByte(urlPath[:digit], '/')+1]
	return folder + "#" + strings.Repeat("/", min(strings.Count(urlPath[digit:], "/"), maxFamilyDepth))
}

// folderFamily is empty at the top, where a site's sections have nothing in common.
func folderFamily(urlPath string) string {
	if folder, _ := path.Split(urlPath); len(folder) > 1 {
		return folder + "*"
	}
	return ""
}

func tailFamily(urlPath string) string {
	switch name := lastSegment(urlPath); {
	case strings.Trim(name, digits) == "":
		return ""
	case strings.Contains(strings.Trim(urlPath, "/"), "/"):
		return "*/" + name
	default:
		return "/" + name[:min(len(name), stemLength)] + "*"
	}
}

func parameterNames(query string) string {
	var names []string
	for pair := range strings.SplitSeq(query[1:], "&") {
		name, _, hasValue := strings.Cut(pair, "=")
		if hasValue {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return "=" + strings.Join(slices.Compact(names), "&")
}

// twinless gives the hosts that serve one site to different devices one name.
func twinless(host string) string {
	first, rest, _ := strings.Cut(host, ".")
	if slices.Contains([]string{"www", "m", "mobile", "amp", "touch"}, first) && strings.Contains(rest, ".") {
		return rest
	}
	return host
}
