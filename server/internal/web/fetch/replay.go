package fetch

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httputil"
	"strconv"
	"strings"
)

// Replay is Get for an answer that has been recorded, as the bytes of an HTTP/1.1 response. Recorders often decompress
// a body and leave the fields that describe its compression, so unlike net/http it goes by the bytes.
func Replay(recorded []byte, req Request) (Response, error) {
	line, rest, _ := bytes.Cut(recorded, []byte("\n"))
	var version string
	response := Response{Header: http.Header{}}
	_, err := fmt.Sscanf(string(line), "HTTP/%s %3d", &version, &response.Status)
	if err != nil {
		return Response{}, fmt.Errorf("%w: the record holds no HTTP response", ErrUnreadable)
	}
	for len(bytes.TrimSpace(line)) > 0 {
		line, rest, _ = bytes.Cut(rest, []byte("\n"))
		if name, value, isField := strings.Cut(string(line), ":"); isField {
			response.Header.Add(strings.TrimSpace(name), strings.TrimSpace(value))
		}
	}
	if response.Status/100 != 2 {
		return response, nil
	}
	err = req.checkType(response.Header)
	if err != nil {
		return response, err
	}
	body, isWhole := withoutFraming(response.Header, rest)
	if !isWhole || response.Status == http.StatusPartialContent {
		return response, fmt.Errorf("%w: the record holds only a part of it", ErrUnreadable)
	}
	answer := &http.Response{
		Header: response.Header, ContentLength: int64(len(body)), Body: io.NopCloser(bytes.NewReader(body)),
	}
	response.Body, err = readBody(answer, req, func(int) error { return nil })
	return response, err
}

func withoutFraming(header http.Header, body []byte) (_ []byte, isWhole bool) {
	if !strings.Contains(strings.ToLower(header.Get("Transfer-Encoding")), "chunked") {
		length, _ := strconv.Atoi(header.Get("Content-Length"))
		// A recorder may have decompressed the body, and a very short body is then shorter than its Content-Length.
		isDecompressed := header.Get("Content-Encoding") != "" && isPlainMarkup(body[:min(len(body), 64)])
		return body, len(body) >= length || isDecompressed
	}
	joined, err := io.ReadAll(httputil.NewChunkedReader(bytes.NewReader(body)))
	if err != nil && len(joined) == 0 { // the recorder has joined them
		return body, true
	}
	return joined, err == nil
}
