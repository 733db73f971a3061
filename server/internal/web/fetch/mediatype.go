package fetch

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
)

func mediaType(header http.Header) string {
	kind, _, _ := strings.Cut(header.Get("Content-Type"), ";")
	return strings.ToLower(strings.TrimSpace(kind))
}

// isDownloadType is true of types that are surely no page, feed or sitemap.
// Vague ones such as application/octet-stream are judged by their first bytes.
func isDownloadType(kind string) bool {
	for _, prefix := range [...]string{
		"image/", "video/", "audio/", "font/", "model/", "text/css", "text/csv", "text/calendar", "text/javascript",
		"application/pdf", "application/zip", "application/msword", "application/javascript", "application/ogg",
		"application/epub", "application/rtf", "application/wasm",
		"application/x-tar", "application/x-7z", "application/x-msdownload",
		"application/vnd.ms-", "application/vnd.openxmlformats", "application/vnd.oasis", "application/vnd.android",
	} {
		if strings.HasPrefix(kind, prefix) {
			return true
		}
	}
	return false
}

// isBinary judges the first bytes of a decompressed body. A stray control byte does not make one binary.
func isBinary(head []byte) bool {
	controls := 0
	for _, c := range head {
		if c < '\t' || c > '\r' && c < ' ' && c != 0x1b { // ISO-2022 text is full of escapes
			controls++
		}
	}
	switch kind := http.DetectContentType(head); {
	case strings.HasPrefix(kind, "text/"):
		return false
	case kind == "application/pdf":
		return true
	default:
		return controls*25 > len(head)
	}
}

// checkType drops a download at its headers.
func (r Request) checkType(header http.Header) error {
	kind := mediaType(header)
	if !r.AnyType && isDownloadType(kind) && (!r.PDF || kind != "application/pdf") {
		return fmt.Errorf("%w: %s", ErrDownload, kind)
	}
	return nil
}

// IsPDF goes by the first bytes of a body.
func IsPDF(body []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(body[:min(len(body), 512)], "\uFEFF \t\r\n"), []byte("%PDF-"))
}
