// Package download fetches a large file whose size and checksum are known, and carries on after a break.
package download

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"syscall"
	"time"
)

// maxFailures is how many requests in a row may bring nothing.
const maxFailures = 4

// Download is a file to fetch. Until it is whole and checked, it lies at Path with ".part" added.
type Download struct {
	URL, Path string
	Size      int64
	SHA256    string
	// Patience is how long the server may send nothing before it is asked again.
	Patience time.Duration
	// Pause is the wait after the first request that brings nothing. It grows with each further one.
	Pause time.Duration
	// Progress is told how many bytes there are, whenever that grows.
	Progress func(bytes int64)
}

// permanent is a failure that asking again would not mend.
type permanent struct{ error }

func (p permanent) Unwrap() error { return p.error }

// Run fetches what is missing of the file, through the proxy that the environment names.
func (d Download) Run(ctx context.Context) error {
	if d.isIntact(d.Path) {
		return nil
	}
	part, err := os.OpenFile(d.Path+".part", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	defer func() { _ = part.Close() }()
	if err := syscall.Flock(int(part.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		return fmt.Errorf("another process is downloading %s", d.Path)
	}
	if err := d.complete(ctx, part); err != nil {
		return err
	}
	if err := part.Sync(); err != nil {
		return err
	}
	if !d.isIntact(part.Name()) {
		return errors.Join(errors.New("what arrived has the wrong checksum, and was removed"), os.Remove(part.Name()))
	}
	return os.Rename(part.Name(), d.Path)
}

func (d Download) isIntact(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return err == nil && hex.EncodeToString(sum.Sum(nil)) == d.SHA256
}

// complete asks for the rest of part for as long as that brings more.
func (d Download) complete(ctx context.Context, part *os.File) error {
	have, err := part.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	for failures := 0; have < d.Size; {
		added, err := d.fetch(ctx, part, have)
		have += added
		failures++
		if added > 0 {
			failures = 0
		}
		if failures == maxFailures || errors.As(err, &permanent{}) {
			return err
		}
		select {
		case <-time.After(time.Duration(failures) * d.Pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// fetch makes one request, and appends what it brings to part, which has so many bytes.
func (d Download) fetch(ctx context.Context, part io.Writer, have int64) (added int64, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(d.Patience, func() { cancel(fmt.Errorf("the server sent nothing for %s", d.Patience)) })
	defer silence.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, d.URL, nil)
	if err != nil {
		return 0, permanent{err}
	}
	request.Header.Set("Range", fmt.Sprintf("bytes=%d-", have))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err
	}
	defer func() { _ = response.Body.Close() }()
	at, err := d.startOf(response, have)
	buffer := make([]byte, 64<<10)
	for err == nil && at < d.Size {
		var n int
		n, err = response.Body.Read(buffer)
		silence.Reset(d.Patience)
		at += int64(n)
		if fresh := at - (have + added); fresh > 0 {
			if _, err := part.Write(buffer[int64(n)-fresh : n]); err != nil {
				return added, permanent{err}
			}
			added += fresh
			d.Progress(at)
		}
	}
	if errors.Is(err, io.EOF) {
		err = errors.New("the server stopped before the end of the file")
	}
	return added, err
}

// startOf returns where in the file a response starts, since a server may ignore the range that it is asked for.
func (d Download) startOf(response *http.Response, asked int64) (int64, error) {
	err := fmt.Errorf("%s answered %s", response.Request.URL.Host, response.Status)
	switch code := response.StatusCode; {
	case code == http.StatusPartialContent:
		return asked, nil
	case code == http.StatusOK && (response.ContentLength == d.Size || response.ContentLength < 0):
		return 0, nil
	case code == http.StatusOK:
		return 0, permanent{fmt.Errorf("%w, but with %d bytes instead of %d", err, response.ContentLength, d.Size)}
	case code == http.StatusTooManyRequests || code >= http.StatusInternalServerError:
		return 0, err
	default:
		return 0, permanent{err}
	}
}
