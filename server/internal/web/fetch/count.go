package fetch

import (
	"io"
	"net/http"
)

type countedBody struct {
	io.ReadCloser
	bytes int64
}

func (c *countedBody) Read(p []byte) (int, error) {
	n, err := c.ReadCloser.Read(p)
	c.bytes += int64(n)
	return n, err
}

func headBytes(firstLine string, header http.Header) int64 {
	size := len(firstLine) + len("\r\n\r\n")
	for name, values := range header {
		for _, value := range values {
			size += len(name) + len(": ") + len(value) + len("\r\n")
		}
	}
	return int64(size)
}
