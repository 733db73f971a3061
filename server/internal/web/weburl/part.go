package weburl

import (
	"net/url"
	"path"
	"strings"
)

// WithPart names one part of a page by a fragment, as a feed does whose entries have no pages of their own.
// The fragment becomes the end of the path or the query, so each part is a URL of its own. It is never requested.
func (u URL) WithPart(name string) URL {
	if plain, err := url.PathUnescape(name); err == nil {
		name = plain
	}
	if u.Query == "" {
		u.Path += "#" + url.PathEscape(name)
	} else {
		u.Query += "#" + url.PathEscape(name)
	}
	return u
}

// IsPart is true of a URL that WithPart has made.
func (u URL) IsPart() bool {
	return strings.Contains(u.Path, "#") || strings.Contains(u.Query, "#")
}

// IsMedia is true if the extension is that of a picture, a recording, a font, an archive or a program.
func (u URL) IsMedia() bool {
	switch strings.ToLower(path.Ext(strings.TrimSuffix(u.Path, "/"))) {
	case ".jpg", ".jpeg", ".png", ".gif", ".webp", ".avif", ".svg", ".bmp", ".tif", ".tiff", ".ico", ".heic",
		".mp3", ".m4a", ".wav", ".ogg", ".oga", ".opus", ".flac",
		".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".ogv",
		".wmv", ".flv", ".zip", ".rar", ".7z", ".tgz", ".bz2", ".iso", ".dmg", ".exe", ".msi", ".apk", ".rpm", ".deb",
		".woff", ".woff2", ".ttf":
		return true
	default:
		return false
	}
}
