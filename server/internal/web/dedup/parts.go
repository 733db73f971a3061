package dedup

import (
	"strings"

	"github.com/cespare/xxhash/v2"
)

const (
	// openingKeys are one for the headline, and one for each of the first two paragraphs.
	openingKeys = 3
	// A paragraph is known by its last keyWords words, since papers put their own datelines before it.
	keyWords = 8
	// A shortened story has at least leastCutWords words and leastCutShare of the full story's length,
	// and the full story contains leastContained of its shingles. Anything shorter may be just a quotation.
	leastCutWords  = 40
	leastCutShare  = 0.25
	leastContained = 0.85
	// An opening is about other news if it has leastOwnWords long words, of which the other text has under half.
	leastOwnWords = 5
	longWordBytes = 5
	// maxLabelBytes is the length of a label, such as "For immediate release", that may stand before the opening.
	maxLabelBytes = 80
)

func openingOf(headline, text string) (keys [openingKeys]uint32) {
	keys[0] = hashOf(wordHashes(headline))
	next := 1
	for line := range strings.Lines(text) {
		if hashes := wordHashes(line); len(hashes) >= 2*keyWords {
			keys[next] = hashOf(hashes[len(hashes)-keyWords:])
			next++
		}
		if next == openingKeys {
			break
		}
	}
	return keys
}

func wordHashes(text string) (hashes []uint64) {
	for word := range words(text) {
		hashes = append(hashes, xxhash.Sum64(word))
	}
	return hashes
}

// hashOf is zero for no words.
func hashOf(words []uint64) uint32 {
	var sum uint64
	for _, word := range words {
		sum = Mix(sum + word)
	}
	return uint32(sum)
}

// MayBeCutFrom reports whether two stories are worth comparing by IsCut. Within one site, a text that contains another
// is a later and fuller report.
func (s *Story) MayBeCutFrom(other *Story) bool {
	return s.Site != other.Site && s.Similarity(&other.Fingerprint) >= leastCutShare/2 &&
		replacedFigures(s.Figures, other.Figures) == 0
}

// IsCut reports whether either text is a large part of the other, as when a paper cuts a wire story to fit.
func IsCut(a, b string) bool {
	short, long := wordHashes(a), wordHashes(b)
	if len(short) > len(long) {
		short, long = long, short
	}
	if len(short) < leastCutWords || float64(len(short)) < leastCutShare*float64(len(long)) {
		return false
	}
	inLong := make(map[uint32]bool, len(long))
	for i := range len(long) - shingleWords + 1 {
		inLong[hashOf(long[i:i+shingleWords])] = true
	}
	runs, contained := len(short)-shingleWords+1, 0
	for i := range runs {
		if inLong[hashOf(short[i:i+shingleWords])] {
			contained++
		}
	}
	return float64(contained) >= leastContained*float64(runs)
}

// OpenApart reports whether each of two similar texts opens with news that the other does not have. What they share
// is then only small print. A rewritten first paragraph does not count, since its words are found in the rest.
func OpenApart(a, b string) bool {
	return opensWithOwnNews(a, b) && opensWithOwnNews(b, a)
}

func opensWithOwnNews(text, other string) bool {
	inOther := map[string]bool{}
	for word := range words(other) {
		inOther[string(word)] = true
	}
	long, shared := 0, 0
	for line := range strings.Lines(text) {
		if strings.Contains(other, strings.TrimSpace(line)) {
			if long > 0 || len(line) > maxLabelBytes {
				break
			}
			continue
		}
		for word := range words(line) {
			if len(word) >= longWordBytes || word[0] >= 0xE0 { // a character of such a script says as much
				long++
				if inOther[string(word)] {
					shared++
				}
			}
		}
	}
	return long >= leastOwnWords && 2*shared < long
}
