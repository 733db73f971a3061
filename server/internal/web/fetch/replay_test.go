package fetch

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"testing"
)

func TestReplayGoesByTheBytesWhereFieldsAreLeftOver(t *testing.T) {
	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	_, _ = w.Write([]byte("<p>Hay"))
	_ = w.Close()
	const ok, chunked, gzipped = "HTTP/1.1 200 OK\r\n", "Transfer-Encoding: chunked\r\n", "Content-Encoding: gzip\r\n"
	for name, c := range map[string]struct {
		recorded string
		want     error
	}{
		"HTTP/2 with bare line ends": {"HTTP/2 200\nodd line\n\n<p>Hay", nil},
		"chunked and gzipped":        {fmt.Sprintf("%s%s%s\r\n%x\r\n%s\r\n0\r\n\r\n", ok, chunked, gzipped, compressed.Len(), &compressed), nil},
		"joined and unpacked":        {ok + chunked + gzipped + "\r\n<p>Hay", nil},
		"unpacked, with its length":  {ok + gzipped + "Content-Length: 30\r\n\r\n<p>Hay", nil},
		"short of its length":        {ok + "Content-Length: 30\r\n\r\n<p>Hay", ErrUnreadable},
		"without its last chunk":     {ok + chunked + "\r\n6\r\n<p>Hay\r\n", ErrUnreadable},
		"no HTTP":                    {"<p>Hay", ErrUnreadable},
		"a PDF that is not wanted":   {ok + "Content-Type: application/pdf\r\n\r\n%PDF-1.4", ErrDownload},
	} {
		response, err := Replay([]byte(c.recorded), Request{MaxBytes: 100})
		if !errors.Is(err, c.want) || err == nil && string(response.Body) != "<p>Hay" {
			t.Errorf("%s: got %q, %v", name, response.Body, err)
		}
	}
}
