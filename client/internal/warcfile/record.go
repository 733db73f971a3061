package warcfile

import (
	"bufio"
	"bytes"
	"crypto/sha1"
	"encoding/base32"
	"errors"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

const (
	// MaxRecordBytes lets a response fit into the largest request that a coordinator takes by default.
	MaxRecordBytes  = 31 << 20
	maxFields       = 1000
	maxVersionBytes = len("WARC/0.18\r\n")
	// trustedBytes is the most that is allocated for a block on the strength of its declared length alone.
	trustedBytes = 1 << 20
)

var (
	errDamaged  = errors.New("a damaged record")
	versionLine = regexp.MustCompile(recordMagic + `[01]\.\d\d?\r?\n`)
)

type record struct {
	header http.Header
	// block is nil unless it is a page of at most MaxRecordBytes.
	block []byte
}

func startsRecord(in *bufio.Reader) bool {
	head, _ := in.Peek(len(recordMagic) + 2)
	return string(head) == recordMagic+"1." || string(head) == recordMagic+"0."
}

// readRecord reads a block only if mayEndAfter accepts its length.
func readRecord(in *bufio.Reader, mayEndAfter func(length int64) bool) (*record, error) {
	header, err := readHeader(in)
	if err != nil {
		return nil, err
	}
	length, err := strconv.ParseInt(header.Get("Content-Length"), 10, 64)
	if err != nil || length < 0 || !mayEndAfter(length) {
		return nil, errDamaged
	}
	rec := &record{header: header}
	if rec.isPage() && length <= MaxRecordBytes {
		block := bytes.NewBuffer(make([]byte, 0, min(length, trustedBytes)+bytes.MinRead))
		_, err = io.CopyN(block, in, length)
		rec.block = block.Bytes()
	} else {
		_, err = io.CopyN(io.Discard, in, length)
	}
	end, _ := in.Peek(2)
	if err != nil || !closesRecord(end) {
		return nil, errDamaged
	}
	return rec, nil
}

// closesRecord looks for the line ends after a block. With a wrong length, something else stands there.
func closesRecord(end []byte) bool {
	return len(bytes.Trim(end, "\r\n")) == 0
}

// readHeader reads the version's line and the fields. No line may be longer than the buffer.
func readHeader(in *bufio.Reader) (http.Header, error) {
	header := http.Header{}
	for i := range maxFields {
		line, err := in.ReadSlice('\n')
		switch {
		case err != nil:
			return nil, errDamaged
		case len(bytes.TrimSpace(line)) == 0:
			return header, nil
		case i > 0 && versionLine.Match(line[max(len(line)-maxVersionBytes, 0):]),
			i == 0 && bytes.Count(line, []byte(recordMagic)) > 1:
			return nil, errDamaged // it breaks off, and the next record begins
		}
		name, value, _ := strings.Cut(string(line), ":")
		header.Add(name, strings.TrimSpace(value))
	}
	return nil, errDamaged
}

// url is without the angle brackets that wget puts round it.
func (r *record) url() string {
	return strings.Trim(r.header.Get("WARC-Target-URI"), "<>")
}

func (r *record) is(kind string) bool {
	return strings.EqualFold(r.header.Get("WARC-Type"), kind)
}

func (r *record) isPage() bool {
	isOfWeb := strings.HasPrefix(strings.ToLower(r.url()), "http")
	return isOfWeb && (r.is("response") || r.is("resource"))
}

// matchesDigest checks the usual kind of digest, which is SHA-1 in base 32.
func (r *record) matchesDigest() bool {
	digest, isSHA1 := strings.CutPrefix(r.header.Get("WARC-Block-Digest"), "sha1:")
	if r.block == nil || !isSHA1 || len(digest) != base32.StdEncoding.EncodedLen(sha1.Size) {
		return true
	}
	sum := sha1.Sum(r.block)
	return strings.EqualFold(digest, base32.StdEncoding.EncodeToString(sum[:]))
}

func (r *record) capture() *furrowv1.Capture {
	capture := &furrowv1.Capture{Url: strings.ToValidUTF8(r.url(), "\uFFFD"), HttpResponse: r.block}
	// A resource is a body without the answer around it.
	if kind := r.header.Get("Content-Type"); r.is("resource") && !strings.HasPrefix(kind, "application/http") {
		capture.HttpResponse = append([]byte("HTTP/1.1 200 OK\r\nContent-Type: "+kind+"\r\n\r\n"), r.block...)
	}
	at, err := time.Parse(time.RFC3339, r.header.Get("WARC-Date"))
	if err == nil {
		capture.FetchedAt = timestamppb.New(at)
	}
	return capture
}
