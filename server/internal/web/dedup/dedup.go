// Package dedup tells copies of a story from stories that merely look alike.
package dedup

import (
	"encoding/binary"
	"errors"
	"iter"
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
)

const (
	shingleWords = 3
	// With 16 bands of 4 hashes, texts that share 70% of their shingles meet in
	// the index 99 times in 100, and unrelated ones practically never.
	signatureSize = 64
	bandSize      = 4
	// maxFigures bounds a fingerprint. The lowest hashes are kept, which is a fair sample.
	maxFigures = 256
)

// Fingerprint is what is kept of an article to recognise its copies.
type Fingerprint struct {
	// Checksum covers the text's words and figures, whatever their case, spacing and punctuation.
	Checksum uint64
	// Wording covers the words alone.
	Wording uint64
	// MinHash is the signature of the text's runs of three words.
	MinHash [signatureSize]uint32
	// Figures are the sorted hashes of the numbers and date words in headline and text.
	Figures []uint32
	// Opening has hashes of the headline and of the first two paragraphs, by which a text that was cut short finds
	// the whole one. They are zero in the fingerprints of earlier releases.
	Opening [openingKeys]uint32
}

// New takes an article's fingerprint.
func New(headline, text string) Fingerprint {
	var f Fingerprint
	for i := range f.MinHash {
		f.MinHash[i] = math.MaxUint32
	}
	var window [shingleWords]uint64
	for word := range words(text) {
		hash := xxhash.Sum64(word)
		f.Checksum = Mix(f.Checksum + hash)
		if isFigure(word) {
			f.Figures = append(f.Figures, uint32(hash))
		} else {
			f.Wording = Mix(f.Wording + hash)
		}
		window = [shingleWords]uint64{window[1], window[2], hash}
		f.addShingle(Mix(Mix(Mix(window[0])+window[1]) + window[2]))
	}
	if f.Checksum == 0 { // an extractor may call a page without text an article
		f.Checksum = xxhash.Sum64String(headline)
		f.addShingle(f.Checksum)
	}
	f.fillGaps()
	f.Opening = openingOf(headline, text)
	for word := range words(headline) {
		if isFigure(word) {
			f.Figures = append(f.Figures, uint32(xxhash.Sum64(word)))
		}
	}
	slices.Sort(f.Figures)
	f.Figures = f.Figures[:min(len(f.Figures), maxFigures)]
	return f
}

// addShingle is one-permutation hashing, after Li, Owen and Zhang: each shingle competes for one place only.
func (f *Fingerprint) addShingle(hash uint64) {
	place := hash % signatureSize
	f.MinHash[place] = min(f.MinHash[place], uint32(hash>>33))
}

// fillGaps gives each place that a short text has left empty the value of another,
// chosen alike for every text, after Shrivastava.
func (f *Fingerprint) fillGaps() {
	drawn := f.MinHash
	for place := range f.MinHash {
		for try := uint64(place) << 32; f.MinHash[place] == math.MaxUint32; try++ {
			f.MinHash[place] = drawn[Mix(try+1)%signatureSize]
		}
	}
}

// Mix is the finaliser of SplitMix64. Stored fingerprints and layouts depend on it.
func Mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// words yields runs of letters and digits in lower case, each good until the next.
// Scripts without spaces yield single characters.
func words(text string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		word := make([]byte, 0, 64)
		for _, r := range text {
			if 'a' <= r && r <= 'z' {
				word = append(word, byte(r))
				continue
			}
			single := r >= 0x2E80 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
			inWord := r != ' ' && (unicode.IsLetter(r) || unicode.IsDigit(r))
			if len(word) > 0 && (!inWord || single) {
				if !yield(word) {
					return
				}
				word = word[:0]
			}
			if inWord {
				word = utf8.AppendRune(word, unicode.ToLower(r))
			}
		}
		if len(word) > 0 {
			yield(word)
		}
	}
}

func isFigure(word []byte) bool {
	switch string(word) {
	case "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday", "january", "february", "march",
		"april", "may", "june", "july", "august", "september", "october", "november", "december":
		return true
	}
	return word[0] >= '0' && word[0] <= '9'
}

// Bands are the keys under which to index the fingerprint and to look for its near copies.
func (f *Fingerprint) Bands() []int64 {
	bands := make([]int64, signatureSize/bandSize, signatureSize/bandSize+openingKeys)
	for i := range bands {
		key := uint64(i)
		for _, hash := range f.MinHash[i*bandSize:][:bandSize] {
			key = Mix(key<<1 + uint64(hash))
		}
		bands[i] = int64(key >> 16) // SQLite stores 48 bits in six bytes
	}
	for _, hash := range f.Opening {
		if hash != 0 {
			bands = append(bands, int64(hash))
		}
	}
	return bands
}

// CanonicalKey is the index key that pages share when they name the same canonical URL.
func CanonicalKey(url string) int64 {
	return int64(xxhash.Sum64String(url) >> 16)
}

// Similarity estimates the Jaccard similarity of two texts.
func (f *Fingerprint) Similarity(other *Fingerprint) float64 {
	same := 0
	for i, hash := range f.MinHash {
		if hash == other.MinHash[i] {
			same++
		}
	}
	return float64(same) / signatureSize
}

// MarshalBinary gives the stored form: the fields in order, little-endian, and then one byte that counts the hashes of
// the opening. Earlier releases stored neither those nor that byte.
func (f *Fingerprint) MarshalBinary() ([]byte, error) {
	out := binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, f.Checksum), f.Wording)
	out, err := binary.Append(out, binary.LittleEndian, slices.Concat(f.MinHash[:], f.Figures, f.Opening[:]))
	return append(out, openingKeys), err
}

// UnmarshalBinary reads the stored form.
func (f *Fingerprint) UnmarshalBinary(data []byte) error {
	opening := len(data) % 4 * openingKeys
	if len(data)%4 > 1 || len(data) < 16+4*(signatureSize+opening) {
		return errors.New("fingerprint is cut short")
	}
	f.Checksum, f.Wording = binary.LittleEndian.Uint64(data), binary.LittleEndian.Uint64(data[8:])
	hashes := make([]uint32, (len(data)-16)/4)
	_, err := binary.Decode(data[16:], binary.LittleEndian, hashes)
	end := len(hashes) - opening
	f.MinHash, f.Figures = [signatureSize]uint32(hashes), hashes[signatureSize:end]
	copy(f.Opening[:], hashes[end:])
	return err
}
