// Package warcfile reads the pages in WARC files, and finds its way past damage. It is our own because
// gowarc reads only the first record of a file that was gzipped as a whole.
package warcfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// Skipped counts the records that hold no usable page.
type Skipped struct {
	// Damaged records are also those that their writer has marked as truncated.
	Damaged, TooLarge int64
}

// File is a WARC or WACZ file, or a pipe. The path "-" is standard input.
type File struct {
	Path string
	// Size is zero for a pipe.
	Size int64
	// Skipped may be read once Read has returned.
	Skipped  Skipped
	isPipe   bool
	position atomic.Int64
}

// Inspect checks that a file looks like WARC, and leaves it closed. A pipe is checked only when it is read.
func Inspect(path string) (*File, error) {
	if path == "-" {
		return &File{Path: path, isPipe: true}, nil
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder: name the WARC files themselves, as in FOLDER/*.warc.gz", path)
	case !info.Mode().IsRegular():
		return &File{Path: path, isPipe: true}, nil
	}
	f := &File{Path: path, Size: info.Size()}
	if err := f.visit(func(io.ReaderAt, bool) error { return nil }); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	f.position.Store(0)
	return f, nil
}

// Position is how many of its bytes have been read. It may be called during Read.
func (f *File) Position() int64 { return f.position.Load() }

// Read passes each page to take, until that fails. Damage is no error. The end of ctx ends the wait for a pipe.
func (f *File) Read(ctx context.Context, take func(*furrowv1.Capture) error) error {
	read := func(warc io.ReaderAt, gzipped bool) error { return f.readFrom(warc, gzipped, take) }
	if !f.isPipe {
		return f.visit(read)
	}
	// Neither the opening nor the reading of a real pipe can be interrupted.
	in, out := io.Pipe()
	defer func() { _ = in.Close() }()
	defer context.AfterFunc(ctx, func() { out.CloseWithError(ctx.Err()) })()
	go func() { out.CloseWithError(f.copyTo(out)) }()
	return unpack(&window{in: in}, read)
}

func (f *File) copyTo(out io.Writer) (err error) {
	file := os.Stdin
	if f.Path != "-" {
		if file, err = os.Open(f.Path); err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
	}
	_, err = io.Copy(out, file)
	return err
}

func (f *File) visit(each visitor) error {
	file, err := os.Open(f.Path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	data := tracked{file, &f.position}
	if err := unpack(data, each); !errors.Is(err, errZip) {
		return err
	}
	return unpackWACZ(data, f.Size, each)
}

// tracked notes how far a file has been read.
type tracked struct {
	io.ReaderAt
	position *atomic.Int64
}

func (t tracked) ReadAt(p []byte, offset int64) (int, error) {
	n, err := t.ReaderAt.ReadAt(p, offset)
	if n > 0 {
		t.position.Store(offset + int64(n))
	}
	return n, err
}
