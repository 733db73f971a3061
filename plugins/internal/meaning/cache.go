package meaning

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/cespare/xxhash/v2"

	"github.com/furrow/furrow/plugins/sdk/modelfiles"
)

// A record is the hash of a text, its vector, and a checksum of the two.
const (
	vectorAt    = 8
	checksumAt  = vectorAt + 4*Dimensions
	recordBytes = checksumAt + 8
)

// maxCacheBytes holds 170,000 words. A cache that has reached it starts again.
const maxCacheBytes = 256 << 20

// cache is a file of records, which processes share without a lock: a record that a kill, a full disk or another
// writer has spoilt fails its checksum. The cache only saves time, so no failure of it is an error.
type cache struct {
	path string // empty if the user has no folder for caches
	// edition is hashed with each text, so that the vectors of a damaged model are not used once it is replaced.
	edition string
}

// userCache is not in the model's folder, which may be read-only.
func userCache(modelDir string) cache {
	dir, err := os.UserCacheDir()
	if err != nil {
		return cache{}
	}
	c := cache{path: filepath.Join(dir, "furrow", "vectors")}
	for _, file := range modelfiles.Files() {
		if info, err := os.Stat(filepath.Join(modelDir, file.Name)); err == nil {
			c.edition += fmt.Sprintln(file.SHA256, info.ModTime().UnixNano())
		}
	}
	return c
}

func (c cache) keyOf(text string) uint64 { return xxhash.Sum64String(c.edition + text) }

// find returns the vectors of those texts that the cache has.
func (c cache) find(texts []string) map[string]*Vector {
	found := map[string]*Vector{}
	file, err := os.Open(c.path)
	if err != nil {
		return found
	}
	defer func() { _ = file.Close() }()
	wanted := make(map[uint64]string, len(texts))
	for _, text := range texts {
		wanted[c.keyOf(text)] = text
	}
	records := bufio.NewReaderSize(file, 64*recordBytes)
	record := make([]byte, recordBytes)
	for len(found) < len(wanted) {
		if _, err := io.ReadFull(records, record); err != nil {
			break
		}
		text, ok := wanted[binary.LittleEndian.Uint64(record)]
		if ok && xxhash.Sum64(record[:checksumAt]) == binary.LittleEndian.Uint64(record[checksumAt:]) {
			found[text] = (*Vector)(decodeFloats(record[vectorAt:checksumAt]))
		}
	}
	return found
}

// add stores the vector of each text.
func (c cache) add(texts []string, vectors []Vector) {
	var records []byte
	for i, text := range texts {
		records = binary.LittleEndian.AppendUint64(records, c.keyOf(text))
		records, _ = binary.Append(records, binary.LittleEndian, vectors[i][:])
		records = binary.LittleEndian.AppendUint64(records, xxhash.Sum64(records[i*recordBytes:]))
	}
	_ = os.MkdirAll(filepath.Dir(c.path), 0o700)
	file, err := os.OpenFile(c.path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return
	}
	defer func() { _ = file.Close() }()
	end, _ := file.Seek(0, io.SeekEnd)
	if end >= maxCacheBytes {
		end = 0
		_ = file.Truncate(0)
	}
	// A last record that was cut short is written over, so that those after it start where find looks.
	_, _ = file.WriteAt(records, end-end%recordBytes)
}
