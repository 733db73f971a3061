package warcfile

import (
	"bytes"
	"io"
)

const (
	// windowReach is how far a stream's reader may look ahead, and go back after damage.
	windowReach = 4 << 20
	windowBytes = 2 * (windowReach + bufferBytes)
)

// window makes a stream readable at any offset within windowBytes of the furthest so far.
type window struct {
	in io.Reader
	// kept begins at the offset start.
	kept  bytes.Buffer
	start int64
	// err is what ended the stream.
	err error
}

func (w *window) ReadAt(p []byte, offset int64) (int, error) {
	if missing := offset + int64(len(p)) - w.start - int64(w.kept.Len()); missing > 0 && w.err == nil {
		w.start += int64(len(w.kept.Next(max(w.kept.Len()-windowBytes, 0))))
		_, w.err = io.CopyN(&w.kept, w.in, missing)
	}
	n, err := bytes.NewReader(w.kept.Bytes()).ReadAt(p, offset-w.start)
	if err != nil && w.err != nil {
		err = w.err
	}
	return n, err
}
