// Package wordnet reads the nouns of Princeton's WordNet, where it is installed, and finds a topic's related terms in them.
package wordnet

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"sort"
	"strconv"
	"strings"
)

// ErrMissing is returned when WordNet is not installed.
var ErrMissing = errors.New("WordNet is not installed")

// Folder is where WordNet's files are, or "". If WNHOME is set, nowhere else is tried.
func Folder() string {
	folders := []string{"/usr/share/wordnet", "/usr/local/WordNet-3.0/dict"}
	if home := os.Getenv("WNHOME"); home != "" {
		folders = []string{filepath.Join(home, "dict"), home}
	}
	for _, folder := range folders {
		if _, err := os.Stat(filepath.Join(folder, "data.noun")); err == nil {
			return folder
		}
	}
	return ""
}

// dictionary is the open files, in the format of wndb(5).
type dictionary struct {
	index   []byte
	data    *os.File
	synsets map[int64]*synset
}

// synset is one meaning.
type synset struct {
	words []string
	gloss string
	// pointers holds the related noun synsets by the symbol of their relation.
	pointers map[string][]int64
}

func open() (*dictionary, error) {
	folder := Folder()
	if folder == "" {
		return nil, ErrMissing
	}
	d := &dictionary{synsets: map[int64]*synset{}}
	var err error
	d.index, err = os.ReadFile(filepath.Join(folder, "index.noun"))
	if err == nil {
		d.data, err = os.Open(filepath.Join(folder, "data.noun"))
	}
	if err != nil {
		return nil, fmt.Errorf("read WordNet: %w", err)
	}
	return d, nil
}

// senses gives the meanings of a noun, the most common first.
func (d *dictionary) senses(noun string) (offsets []int64) {
	key := []byte(strings.ReplaceAll(strings.ToLower(noun), " ", "_") + " ")
	lineAt := func(at int) []byte {
		line, _, _ := bytes.Cut(d.index[bytes.LastIndexByte(d.index[:at], '\n')+1:], []byte("\n"))
		return line
	}
	line := lineAt(sort.Search(len(d.index), func(at int) bool { return bytes.Compare(lineAt(at), key) >= 0 }))
	fields := strings.Fields(string(line))
	if !bytes.HasPrefix(line, key) || len(fields) < 3 {
		return nil
	}
	count, _ := strconv.Atoi(fields[2])
	for _, field := range fields[min(max(len(fields)-count, 0), len(fields)):] {
		offset, _ := strconv.ParseInt(field, 10, 64)
		offsets = append(offsets, offset)
	}
	return offsets
}

// sensesOfAnyForm also knows the regular plurals.
func (d *dictionary) sensesOfAnyForm(noun string) []int64 {
	for _, ending := range [][2]string{{"ies", "y"}, {"s", ""}, {"es", ""}, {"", ""}} {
		if stem, found := strings.CutSuffix(noun, ending[0]); found && !strings.HasSuffix(noun, "ics") && !strings.HasSuffix(noun, "ss") || ending[0] == "" {
			if senses := d.senses(stem + ending[1]); senses != nil {
				return senses
			}
		}
	}
	return nil
}

// synset reads one meaning. A damaged line gives an empty one.
func (d *dictionary) synset(offset int64) *synset {
	if d.synsets[offset] != nil {
		return d.synsets[offset]
	}
	line, _ := bufio.NewReaderSize(io.NewSectionReader(d.data, offset, math.MaxInt32), 512).ReadString('\n')
	head, gloss, _ := strings.Cut(line, " | ")
	s := &synset{gloss: gloss, pointers: map[string][]int64{}}
	d.synsets[offset] = s
	fields := strings.Fields(head)
	if len(fields) < 4 {
		return s
	}
	count, _ := strconv.ParseUint(fields[3], 16, 8)
	for fields = fields[4:]; count > 0 && len(fields) > 2; count, fields = count-1, fields[2:] {
		s.words = append(s.words, strings.ReplaceAll(fields[0], "_", " "))
	}
	for i := 1; i+2 < len(fields); i += 4 {
		if target, err := strconv.ParseInt(fields[i+1], 10, 64); err == nil && fields[i+2] == "n" {
			s.pointers[fields[i]] = append(s.pointers[fields[i]], target)
		}
	}
	return s
}

// related lists the synsets that one points to with any of the symbols.
func (s *synset) related(symbols ...string) (offsets []int64) {
	for _, symbol := range symbols {
		offsets = append(offsets, s.pointers[symbol]...)
	}
	return offsets
}
