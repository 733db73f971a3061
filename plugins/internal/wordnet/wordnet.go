// Package wordnet finds a topic's related terms among the nouns of Princeton's WordNet, where it is installed.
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
	"slices"
	"sort"
	"strconv"
	"strings"
)

// leastSingularBytes keeps a short word from being read as the plural of an abbreviation.
const leastSingularBytes = 3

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
	index, exceptions []byte
	data              *os.File
	synsets           map[int64]*synset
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
		d.exceptions, err = os.ReadFile(filepath.Join(folder, "noun.exc"))
	}
	if err == nil {
		d.data, err = os.Open(filepath.Join(folder, "data.noun"))
	}
	if err != nil {
		return nil, fmt.Errorf("read WordNet: %w", err)
	}
	return d, nil
}

// findLine gives the fields of a noun's line in a sorted file, or nil.
func findLine(file []byte, noun string) []string {
	key := []byte(strings.ReplaceAll(strings.ToLower(noun), " ", "_") + " ")
	lineAt := func(at int) []byte {
		line, _, _ := bytes.Cut(file[bytes.LastIndexByte(file[:at], '\n')+1:], []byte("\n"))
		return line
	}
	line := lineAt(sort.Search(len(file), func(at int) bool { return bytes.Compare(lineAt(at), key) >= 0 }))
	if !bytes.HasPrefix(line, key) {
		return nil
	}
	return strings.Fields(string(line))
}

// senses gives the meanings of a noun, the most common first.
func (d *dictionary) senses(noun string) (offsets []int64) {
	fields := findLine(d.index, noun)
	if len(fields) < 3 {
		return nil
	}
	count, _ := strconv.Atoi(fields[2])
	for _, field := range fields[min(max(len(fields)-count, 0), len(fields)):] {
		offset, _ := strconv.ParseInt(field, 10, 64)
		offsets = append(offsets, offset)
	}
	return offsets
}

// sensesOfAnyForm gives the senses of the word as it is typed, and then the senses of its singular.
func (d *dictionary) sensesOfAnyForm(noun string) []int64 {
	noun = strings.ToLower(noun)
	typed := d.senses(noun)
	if singular, isListed := d.exception(noun); isListed { // the list also has words that only look like plurals
		return appendNew(typed, d.senses(singular))
	}
	for _, ending := range [][2]string{{"ies", "y"}, {"s", ""}, {"es", ""}, {"men", "man"}} {
		stem, found := strings.CutSuffix(noun, ending[0])
		singular := d.senses(stem + ending[1])
		if !found || singular == nil {
			continue
		}
		// "Species" and "news" are in common use as they stand. "Crops" and "eggs" are mostly plurals.
		if typed != nil && d.taggedSenses(noun) >= d.taggedSenses(stem+ending[1]) || strings.HasSuffix(noun, "ss") ||
			typed != nil && (strings.HasSuffix(noun, "ics") || len(stem) < leastSingularBytes) {
			return typed
		}
		return appendNew(typed, singular)
	}
	return typed
}

func appendNew(senses, more []int64) []int64 {
	return append(senses, slices.DeleteFunc(more, func(sense int64) bool { return slices.Contains(senses, sense) })...)
}

// exception looks a noun up in the list of irregular plurals.
func (d *dictionary) exception(noun string) (singular string, found bool) {
	fields := findLine(d.exceptions, noun)
	if len(fields) < 2 {
		return "", false
	}
	return fields[1], true
}

// taggedSenses counts the meanings of a noun that WordNet's makers met in running text.
func (d *dictionary) taggedSenses(noun string) int {
	fields := findLine(d.index, noun)
	at := len(fields) - len(d.senses(noun)) - 1
	if at < 0 {
		return 0
	}
	count, _ := strconv.Atoi(fields[at])
	return count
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
