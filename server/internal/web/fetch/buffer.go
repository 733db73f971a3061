package fetch

import (
	"bytes"
	"net/http"

	"google.golang.org/grpc/mem"
)

const (
	// usualPageBytes is the room for a page whose size is not known.
	usualPageBytes = 128 << 10
	// maxFirstBytes is the most that is allocated on the strength of Content-Length alone.
	maxFirstBytes = 1 << 20
)

// newBody gives empty room for a body. It comes from gRPC's pool, since each page is sent on in a message of its size.
func newBody(answer *http.Response, limit int64) []byte {
	size := min(answer.ContentLength, limit) + bytes.MinRead
	if answer.ContentLength < 0 || answer.Header.Get("Content-Encoding") != "" {
		size = max(size, usualPageBytes)
	}
	return (*mem.DefaultBufferPool().Get(int(min(size, maxFirstBytes))))[:0]
}

// Recycle takes back a response's body, to which nothing may refer any more. Bodies would otherwise be a third of the
// coordinator's garbage.
func Recycle(body []byte) {
	if cap(body) <= maxFirstBytes {
		mem.DefaultBufferPool().Put(&body)
	}
}
