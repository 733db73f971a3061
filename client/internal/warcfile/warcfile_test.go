package warcfile

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha1"
	"encoding/base32"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/klauspost/compress/zstd"
	"pgregory.net/rapid"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func recordOf(kind, name, block, fields string) []byte {
	sum := sha1.Sum([]byte(block))
	return fmt.Appendf(nil, "WARC/1.0\r\nWARC-Type: %s\r\nWARC-Target-URI: <http://a.test/%s>\r\n%sWARC-Block-Digest: sha1:%s\r\n"+
		"Content-Length: %d\r\n\r\n%s\r\n\r\n", kind, name, fields, base32.StdEncoding.EncodeToString(sum[:]), len(block), block)
}

func response(name string) []byte {
	return recordOf("response", name, "HTTP/1.1 200 OK\r\n\r\n"+strings.Repeat(name+" and WARC/ too ", 40), "")
}

func zipped(data []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(data)
	_ = w.Close()
	return out.Bytes()
}

func inZstd(data []byte, options ...zstd.EOption) []byte {
	encoder, _ := zstd.NewWriter(nil, append(options, zstd.WithEncoderConcurrency(1))...)
	return encoder.EncodeAll(data, nil)
}

func inZip(method uint16, files map[string][]byte) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for name, content := range files {
		entry, _ := w.CreateHeader(&zip.FileHeader{Name: name, Method: method})
		_, _ = entry.Write(content)
	}
	_ = w.Close()
	return out.Bytes()
}

func read(folder string, parts ...[]byte) (names string, skipped Skipped, err error) {
	path := filepath.Join(folder, "test.warc")
	_ = os.WriteFile(path, slices.Concat(parts...), 0o600)
	file, err := Inspect(path)
	if err != nil {
		return "", skipped, err
	}
	err = file.Read(context.Background(), func(c *furrowv1.Capture) error {
		names += strings.TrimPrefix(c.GetUrl(), "http://a.test/")
		return nil
	})
	return names, file.Skipped, err
}

func TestEveryCompressionGivesTheResponsesAlone(t *testing.T) {
	records := [][]byte{
		recordOf("warcinfo", "i", "software: x", ""), response("a"), recordOf("request", "r", "GET /", ""),
		recordOf("response", "t", "HTTP/1.1 200 OK", "WARC-Truncated: length\r\n"),
		recordOf("response", "l", strings.Repeat("x", MaxRecordBytes+1), ""), response("b"),
	}
	var each [][]byte
	for _, record := range records {
		each = append(each, zipped(record))
	}
	whole := slices.Concat(records...)
	for name, parts := range map[string][][]byte{
		"plain": records, "by record": each, "whole": {zipped(whole)}, "zstd": {inZstd(whole)},
		"WACZ": {inZip(zip.Store, map[string][]byte{"archive/data.warc.gz": slices.Concat(each...), "datapackage.json": {'{'}})},
		"ZIP":  {inZip(zip.Deflate, map[string][]byte{"a.warc": whole, "__MACOSX/._a.warc": {1}})},
	} {
		names, skipped, err := read(t.TempDir(), parts...)
		if names != "ab" || skipped != (Skipped{Damaged: 1, TooLarge: 1}) || err != nil {
			t.Errorf("%s: got %q, %+v, %v", name, names, skipped, err)
		}
	}
}

func TestDamageCostsOnlyItsOwnRecord(t *testing.T) {
	folder := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		parts := [][]byte{response("a"), response("b"), response("c")}
		victim := rapid.IntRange(0, 2).Draw(t, "victim")
		// Nothing guards a gzip header's time, a plain record's fields, or the line ends after it.
		from, to := bytes.Index(parts[victim], []byte("HTTP/1.1")), len(parts[victim])-9
		if rapid.Bool().Draw(t, "gzipped") {
			parts = [][]byte{zipped(parts[0]), zipped(parts[1]), zipped(parts[2])}
			from, to = 10, len(parts[victim])-16
		}
		if rapid.Bool().Draw(t, "cut") {
			parts[victim] = parts[victim][:rapid.IntRange(1, to).Draw(t, "length")]
		} else {
			parts[victim][rapid.IntRange(from, to).Draw(t, "place")] ^= 0x55
		}
		names, skipped, err := read(folder, parts...)
		if want := "abc"[:victim] + "abc"[victim+1:]; names != want || skipped.Damaged != 1 || err != nil {
			t.Fatalf("got %q, %+v, %v; want %q", names, skipped, err, want)
		}
	})
}

func TestAResourceIsAPageWithTheTypeOfItsRecord(t *testing.T) {
	log := bytes.Replace(recordOf("resource", "log", "x", ""), []byte("http:"), []byte("metadata:"), 1)
	data := slices.Concat(recordOf("resource", "a", "<p>Hay", "Content-Type: text/html; charset=latin1\r\n"), log)
	var got string
	err := new(File).readFrom(bytes.NewReader(data), false, func(c *furrowv1.Capture) error {
		got += string(c.GetHttpResponse())
		return nil
	})
	if got != "HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=latin1\r\n\r\n<p>Hay" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestZstdTakesTheFilesOwnDictionaryAndGoesOnAfterADamagedFrame(t *testing.T) {
	dictionary, err := zstd.BuildDict(zstd.BuildDictOptions{
		ID: 40000, History: response("x"), Contents: [][]byte{response("y"), response("z")}, Offsets: [3]int{1, 4, 8},
	})
	if err != nil {
		t.Fatal(err)
	}
	frame := func(name string) []byte { return inZstd(response(name), zstd.WithEncoderDict(dictionary)) }
	damaged := frame("b")
	damaged[len(damaged)-1]++
	frames := slices.Concat(frame("a"), damaged, frame("c"), frame("d")[:20])
	for _, carried := range [][]byte{dictionary, inZstd(dictionary)} {
		header := binary.LittleEndian.AppendUint32([]byte(dictionaryMagic), uint32(len(carried)))
		names, skipped, err := read(t.TempDir(), header, carried, frames)
		if names != "ac" || skipped.Damaged != 2 || err != nil {
			t.Errorf("got %q, %+v, %v", names, skipped, err)
		}
	}
	if _, _, err := read(t.TempDir(), frames); err == nil || !strings.Contains(err.Error(), "DICTIONARY") {
		t.Errorf("without the dictionary: got %v", err)
	}
}

func TestALongStreamIsReadPastDamageInLittleMemory(t *testing.T) {
	const rounds = 30
	large := recordOf("response", "a", strings.Repeat("x", 1<<20), "")
	round := slices.Concat(large[:1000], response("b"), large)
	var parts []io.Reader
	for range rounds {
		parts = append(parts, bytes.NewReader(round))
	}
	file, stream, taken := &File{}, &window{in: io.MultiReader(parts...)}, 0
	err := file.readFrom(stream, false, func(*furrowv1.Capture) error {
		taken++
		return nil
	})
	if taken != 2*rounds || file.Skipped.Damaged != rounds || err != nil || stream.kept.Len() > 2*windowBytes {
		t.Errorf("took %d, skipped %+v, kept %d bytes, %v", taken, file.Skipped, stream.kept.Len(), err)
	}
}

func TestAPipeThatStallsDoesNotOutlastItsImport(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := Inspect(path)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := file.Read(ctx, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAZIPFileThatCannotBeReadSaysWhy(t *testing.T) {
	wacz := inZip(zip.Store, map[string][]byte{"inner.wacz": response("a")})
	_, _, nested := read(t.TempDir(), wacz)
	_, _, cut := read(t.TempDir(), wacz[:200])
	for want, err := range map[string]error{
		"unzip it": nested, "unfinished": cut, "save it": unpack(&window{in: bytes.NewReader(wacz)}, nil),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnAlteredRecordIsSkippedInAFileThatWasGzippedAsAWhole(t *testing.T) {
	altered := bytes.Replace(response("b"), []byte(" too "), []byte(" two "), 1)
	names, skipped, err := read(t.TempDir(), zipped(slices.Concat(response("a"), altered, response("c"))))
	if names != "ac" || skipped.Damaged != 1 || err != nil {
		t.Errorf("got %q, %+v, %v", names, skipped, err)
	}
}

func TestAURLThatEndsInWARCIsNoDamage(t *testing.T) {
	for _, path := range []string{"formats/WARC/", "WARC/2024"} {
		record := bytes.Replace(response("a"), []byte("<http://a.test/a>"), []byte("http://a.test/"+path), 1)
		names, skipped, err := read(t.TempDir(), record)
		if names != path || skipped.Damaged != 0 || err != nil {
			t.Errorf("%s: got %q, %+v, %v", path, names, skipped, err)
		}
	}
}

func TestAnotherKindOfFileIsRefused(t *testing.T) {
	for _, content := range [][]byte{[]byte("<html>"), zipped([]byte(fmt.Sprint(sha1.Sum(nil), sha1.Sum([]byte("a")))))} {
		if _, _, err := read(t.TempDir(), content); err == nil || !strings.Contains(err.Error(), "not a WARC file") {
			t.Errorf("got %v", err)
		}
	}
}

type countingReader struct {
	*bytes.Reader
	bytesRead int
}

func (c *countingReader) ReadAt(p []byte, offset int64) (int, error) {
	n, err := c.Reader.ReadAt(p, offset)
	c.bytesRead += n
	return n, err
}

func TestWrongLengthsDoNotHaveTheFileReadOverAndOver(t *testing.T) {
	const recordBytes = 4 << 10
	bytesRead := func(kind string, records, length int) int {
		const header = "WARC/1.0\r\nWARC-Type: %s\r\nWARC-Target-URI: http://a.test/\r\nContent-Length: %d\r\n\r\n"
		bad := fmt.Sprintf(header, kind, length)
		bad += strings.Repeat("x", recordBytes-len(bad))
		data := slices.Concat([]byte(strings.Repeat(bad, records)), response("a"))
		file, source, taken := &File{}, &countingReader{Reader: bytes.NewReader(data)}, 0
		err := file.readFrom(source, false, func(*furrowv1.Capture) error {
			taken++
			return nil
		})
		if err != nil || taken != 1 || file.Skipped.Damaged != int64(records) {
			t.Errorf("%s of %d bytes: took %d, skipped %+v, %v", kind, length, taken, file.Skipped, err)
		}
		return source.bytesRead
	}
	for _, kind := range []string{"response", "request"} {
		// The lengths end inside the file, or far beyond it.
		for _, perRecord := range []int{recordBytes / 2, 1 << 30} {
			few, many := bytesRead(kind, 100, 100*perRecord+1000), bytesRead(kind, 400, 400*perRecord+1000)
			if many > 5*few {
				t.Errorf("%s: four times the records took %d bytes of reading in place of %d", kind, many, few)
			}
		}
	}
}
