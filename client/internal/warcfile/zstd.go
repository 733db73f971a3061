package warcfile

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"
)

const (
	zstdMagic = "\x28\xb5\x2f\xfd"
	// dictionaryMagic begins the skippable frame in which a .warc.zst file may carry its dictionary.
	dictionaryMagic    = "\x5d\x2a\x4d\x18"
	maxDictionaryBytes = 32 << 20
)

func isZstd(head []byte) bool {
	return new(zstd.Header).Decode(head) == nil
}

// unzstd decompresses, and after damage goes on with the next frame. Usually each record has its own.
type unzstd struct {
	in      *bufio.Reader
	decoder *zstd.Decoder
	source  *failing
}

// failing remembers a reader's error, which tells a fault of the disk from damage.
type failing struct {
	io.Reader
	err error
}

func (f *failing) Read(p []byte) (int, error) {
	n, err := f.Reader.Read(p)
	f.err = cmp.Or(f.err, err)
	return n, err
}

func newUnzstd(source io.Reader) (*unzstd, error) {
	z := &unzstd{source: &failing{Reader: source}}
	z.in = bufio.NewReaderSize(z.source, bufferBytes)
	dictionaries, err := readDictionary(z.in)
	if err == nil { // without concurrency, the decoder reads no further than it has decoded
		z.decoder, err = zstd.NewReader(z.in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderDicts(dictionaries...))
	}
	if err != nil {
		return nil, fmt.Errorf("read the zstd dictionary: %w", err)
	}
	return z, nil
}

// readDictionary gives one or none. It may be compressed itself.
func readDictionary(in *bufio.Reader) ([][]byte, error) {
	const headerBytes = 8
	header, _ := in.Peek(headerBytes)
	if len(header) < headerBytes || !bytes.HasPrefix(header, []byte(dictionaryMagic)) {
		return nil, nil
	}
	size := binary.LittleEndian.Uint32(header[len(dictionaryMagic):])
	_, _ = in.Discard(headerBytes) // those bytes are buffered
	dictionary, err := io.ReadAll(io.LimitReader(in, min(int64(size), maxDictionaryBytes)))
	if err != nil || !bytes.HasPrefix(dictionary, []byte(zstdMagic)) {
		return [][]byte{dictionary}, err
	}
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxDictionaryBytes))
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	dictionary, err = decoder.DecodeAll(dictionary, nil)
	return [][]byte{dictionary}, err
}

// Read puts a stray byte where a frame is lost, so that the reader of the records counts the damage.
func (z *unzstd) Read(p []byte) (int, error) {
	n, err := z.decoder.Read(p)
	switch {
	case n > 0: // an error comes again
		return n, nil
	case err == nil || errors.Is(err, io.EOF):
		return 0, err
	case errors.Is(err, zstd.ErrUnknownDictionary):
		return 0, errors.New("its zstd dictionary is not in it: use `zstd -dcD DICTIONARY FILE | furrow import -`")
	case z.source.err != nil && !errors.Is(z.source.err, io.EOF):
		return 0, z.source.err
	}
	skipTo(z.in, zstdMagic)
	return copy(p, "?"), z.decoder.Reset(z.in)
}
