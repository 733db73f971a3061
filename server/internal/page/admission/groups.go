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
	// maxGroupDepth makes one group of all the paths that go deeper.
	maxGroupDepth = 6
	// stemLength is how much of their names the pages at the top have to share.
	stemLength = 12
)

// groups names the sets of similar URLs that one URL belongs to. Any of them may be empty.
type groups struct {
	// narrow holds those that differ only in their numbers, their last segment or the values of their parameters.
	narrow string
	// broad holds those of one depth in one top folder, or all queries to one path.
	broad string
	// tail holds those with the same last segment, or at the top those whose names begin alike.
	// A mistyped link in a template makes such a group.
	tail string
}

var pageNumber = regexp.MustCompile(`(?i)(?:[/?&](?:page|paged|pagina|seite|strona|offset|start)[/=-]?\d+)(?:$|[/&.])`)

// IsPager is true of the URL of a listing's further page.
func IsPager(url weburl.URL) bool {
	return pageNumber.MatchString(url.Path + url.Query)
}

// groupsOf keeps a listing's further pages apart from its tags and filters, which are far more often waste.
func groupsOf(url weburl.URL) groups {
	f := groupsByShape(url)
	if f.broad != "" && IsPager(url) {
		f.broad += " pages" + strings.Repeat("&", strings.Count(url.Query, "&"))
	}
	return f
}

func groupsByShape(url weburl.URL) groups {
	if strings.Contains(url.Path, "%") { // the digits of escapes are no numbers
		if plain, err := neturl.PathUnescape(url.Path); err == nil {
			url.Path = plain
		}
	}
	urlPath := strings.TrimSuffix(url.Path, "/")
	f := groups{narrow: numberGroup(url.Path), tail: tailGroup(url.Path)}
	isScript := isPageExtension(path.Ext(urlPath))
	if url.Query != "" {
		f.broad = f.narrow + "?"
		if f.narrow == "" {
			f.broad = urlPath + "?"
		}
		if f.narrow == "" && !isScript && folderGroup(urlPath) != "" {
			f.narrow = folderGroup(urlPath) + "?" + parameterNames(url.Query)
		} else {
			f.narrow = f.broad + parameterNames(url.Query)
		}
		return f
	}
	if f.narrow == "" {
		f.narrow = folderGroup(urlPath)
	}
	top, rest, isDeep := strings.Cut(strings.TrimPrefix(urlPath, "/"), "/")
	if isDeep && !strings.ContainsAny(top, digits) {
		f.broad = "/" + top + strings.Repeat("/**", min(strings.Count(rest, "/")+1, maxGroupDepth))
	}
	return f
}

func numberGroup(urlPath string) string {
	digit := strings.IndexAny(urlPath, digits)
	if digit < 0 {
		return ""
	}
	folder := urlPath[:strings.LastIndexByte(urlPath[:digit], '/')+1]
	return folder + "#" + strings.Repeat("/", min(strings.Count(urlPath[digit:], "/"), maxGroupDepth))
}

// folderGroup is empty at the top, where a site's sections have nothing in common.
func folderGroup(urlPath string) string {
	if folder, _ := path.Split(urlPath); len(folder) > 1 {
		return folder + "*"
	}
	return ""
}

func tailGroup(urlPath string) string {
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

// withoutDevicePrefix gives one name to the hosts that serve one site to different devices.
func withoutDevicePrefix(host string) string {
	first, rest, _ := strings.Cut(host, ".")
	if slices.Contains([]string{"www", "m", "mobile", "amp", "touch"}, first) && strings.Contains(rest, ".") {
		return rest
	}
	return host
}
