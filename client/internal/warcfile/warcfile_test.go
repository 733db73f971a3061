package warcfile

import (
	"bytes"
	"compress/gzip"
	"crypto/sha1"
	"encoding/base32"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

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

func read(folder string, parts ...[]byte) (names string, skipped Skipped, err error) {
	path := filepath.Join(folder, "test.warc")
	_ = os.WriteFile(path, slices.Concat(parts...), 0o600)
	file, err := Inspect(path)
	if err != nil {
		return "", skipped, err
	}
	err = file.Read(func(c *furrowv1.Capture) error {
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
	for name, parts := range map[string][][]byte{"plain": records, "by record": each, "whole": {zipped(slices.Concat(records...))}} {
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
		err := file.readFrom(source, func(*furrowv1.Capture) error {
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
