package store

import (
	"database/sql"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/furrow/furrow/plugins/sdk/analysis"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store/search"
)

// rowsAtOnce is how many rows one statement writes. With one each, BenchmarkIndex takes a quarter longer.
const rowsAtOnce = 16

// lastCharacter sorts after all others.
const lastCharacter = `char(0x10FFFF)`

// allSegments is a table of the numbers that a segment of the index may have. Its parameter is search.SegmentSize.
const allSegments = `WITH RECURSIVE segments (number) AS (
	SELECT min(id) / ?1 FROM search_entries
	UNION ALL SELECT number + 1 FROM segments WHERE number < (SELECT max(id) / ?1 FROM search_entries)) `

// indexSome takes a batch of pages from the queue, and indexes those that are still on topic.
func (t *Tx) indexSome() {
	t.resetOutdatedIndex()
	pageIDs := collectIn(t, scanValue[int64], `DELETE FROM search_queue
		WHERE rowid IN (SELECT rowid FROM search_queue ORDER BY rowid LIMIT ?) RETURNING page_id`, indexBatch)
	batch, segment := &search.Batch{}, int64(0)
	for _, pageID := range pageIDs {
		page := &furrowv1.Article{}
		if !t.find(`SELECT details, url, headline, text FROM pages WHERE id = ?1
			AND EXISTS (SELECT 1 FROM verdicts WHERE page_id = ?1 AND relevant)
			AND NOT EXISTS (SELECT 1 FROM search_entries WHERE page_id = ?1)`,
			[]any{pageID}, blob{page}, &page.Url, &page.Headline, &page.Text) {
			continue
		}
		entry := t.exec(`INSERT INTO search_entries VALUES (NULL, ?)`, pageID)
		if entry/search.SegmentSize != segment {
			t.appendToSegment(segment, batch)
			batch, segment = &search.Batch{}, entry/search.SegmentSize
		}
		batch.Add(t.analyzer, entry, search.Read(t.analyzer, page, true))
	}
	t.appendToSegment(segment, batch)
}

func (t *Tx) appendToSegment(segment int64, batch *search.Batch) {
	for terms := range slices.Chunk(slices.Sorted(maps.Keys(batch.Lists)), rowsAtOnce) {
		var args []any
		for _, term := range terms {
			args = append(args, segment, term, batch.Lists[term].Entries, batch.Lists[term].Bytes)
		}
		t.run(`INSERT OR FAIL INTO search_lists VALUES `+rowsOfFour(len(terms))+` ON CONFLICT DO UPDATE
			SET entries = entries + excluded.entries, postings = CAST(postings || excluded.postings AS BLOB)`, args...)
	}
	for words := range slices.Chunk(slices.Collect(maps.Keys(batch.Words)), rowsAtOnce) {
		var args []any
		for _, word := range words {
			args = append(args, word.Rules, word.Word, word.Stem, segment)
		}
		t.run(`INSERT OR IGNORE INTO search_words VALUES `+rowsOfFour(len(words)), args...)
	}
}

func rowsOfFour(rows int) string {
	return strings.Repeat(`(?, ?, ?, ?), `, rows-1) + `(?, ?, ?, ?)`
}

// purgeSegment rewrites one segment without its removed pages, and reports whether any segment needed it.
// It waits until a sixth of a segment's entries are dead, which keeps the mean cost of a removal constant.
func (t *Tx) purgeSegment() bool {
	var segment int64
	if !t.find(`SELECT segment FROM (
			SELECT id / ?1 AS segment, count(*) AS dead FROM search_entries WHERE page_id IS NULL GROUP BY 1)
		WHERE 6 * dead >= (SELECT count(*) FROM search_entries WHERE id >= segment * ?1 AND id < (segment + 1) * ?1)
		ORDER BY segment LIMIT 1`, []any{search.SegmentSize}, &segment) {
		return false
	}
	dead := collectIn(t, scanValue[int64], `DELETE FROM search_entries
		WHERE page_id IS NULL AND id >= ? AND id < ? RETURNING id`,
		segment*search.SegmentSize, (segment+1)*search.SegmentSize)
	slices.Sort(dead)
	// Retention and deletion mostly empty whole segments, whose lists then need no reading.
	t.exec(`DELETE FROM search_lists WHERE segment = ?1
		AND NOT EXISTS (SELECT 1 FROM search_entries WHERE id >= ?1 * ?2 AND id < (?1 + 1) * ?2)`,
		segment, search.SegmentSize)
	kept := &search.Batch{}
	collectIn(t, func(row scanner) (term string, _ error) {
		var list search.List
		if err := row.Scan(&term, &list.Entries, &list.Bytes); err != nil {
			return "", err
		}
		return term, list.Each(segment, func(posting search.Posting) {
			if _, isDead := slices.BinarySearch(dead, posting.Entry); !isDead {
				kept.AddPosting(term, posting)
			}
		})
	}, `DELETE FROM search_lists WHERE segment = ? RETURNING term, entries, postings`, segment)
	t.appendToSegment(segment, kept)
	t.forgetWordsOf(segment)
	return true
}

// forgetWordsOf moves each of a segment's dictionary words to the first segment that still has its stem.
// If none has, the word is deleted.
func (t *Tx) forgetWordsOf(segment int64) {
	marks, _ := json.Marshal(search.Marks()) // strings always can be
	t.exec(allSegments+`UPDATE search_words SET segment = coalesce((
			SELECT number FROM segments CROSS JOIN json_each(?3) mark CROSS JOIN search_lists l
			ON l.segment = number AND l.term BETWEEN mark.value || stem || ' ' AND mark.value || stem || '!'
			WHERE number >= ?2 LIMIT 1), -1)
		WHERE segment = ?2`, search.SegmentSize, segment, string(marks))
	t.exec(`DELETE FROM search_words WHERE segment = -1`)
}

// searchIndex implements search.Index.
type searchIndex struct {
	readers *sql.DB
}

func (x searchIndex) Lists(prefixes []string) ([]search.StoredList, error) {
	wanted, _ := json.Marshal(prefixes) // strings always can be
	return collect(x.readers, scanList, allSegments+`SELECT segment, term, entries, postings
		FROM json_each(?2) prefix CROSS JOIN segments
		CROSS JOIN search_lists ON segment = number AND term BETWEEN prefix.value AND prefix.value || `+lastCharacter,
		search.SegmentSize, string(wanted))
}

func (x searchIndex) ListsIn(segments []int64, prefix string) ([]search.StoredList, error) {
	return collect(x.readers, scanList, `SELECT segment, term, entries, postings FROM json_each(?1) wanted
		CROSS JOIN search_lists ON segment = wanted.value AND term BETWEEN ?2 AND ?2 || `+lastCharacter,
		jsonList(segments), prefix)
}

func scanList(row scanner) (list search.StoredList, err error) {
	err = row.Scan(&list.Segment, &list.Term, &list.Entries, &list.Bytes)
	return list, err
}

func (x searchIndex) Words(slot analysis.Slot, yield func(word, stem string) bool) error {
	condition, wanted := `word = ?2`, slot.Word
	if slot.IsPrefix() {
		condition = `word BETWEEN ?2 AND ?2 || ` + lastCharacter
	} else if slot.IsPart() {
		condition, wanted = `instr(word, ?2) ORDER BY length(word)`, slot.Stem
	}
	_, err := collect(x.readers, func(row scanner) (struct{}, error) {
		var word, stem string
		err := row.Scan(&word, &stem)
		if err == nil && !yield(word, stem) {
			err = errStopScan
		}
		return struct{}{}, err
	}, `SELECT word, stem FROM search_words WHERE language = ?1 AND `+condition, slot.Language(), wanted)
	return err
}
