package store

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store/search"
)

// listsAtOnce is how many lists one statement writes. With one each, BenchmarkIndex takes a quarter longer.
const listsAtOnce = 16

// allSegments is a table of the numbers that a segment of the index may have. Its parameter is search.SegmentSize.
const allSegments = `WITH RECURSIVE segments (number) AS (
	SELECT min(id) / ?1 FROM search_entries
	UNION ALL SELECT number + 1 FROM segments WHERE number < (SELECT max(id) / ?1 FROM search_entries)) `

// additions are what a batch of pages adds to one segment of the index.
type additions struct {
	segment int64
	lists   map[string]*search.List
	// compounds holds stems by language and word.
	compounds map[[2]string]string
}

func newAdditions(segment int64) *additions {
	return &additions{segment: segment, lists: map[string]*search.List{}, compounds: map[[2]string]string{}}
}

func (a *additions) add(term string, posting search.Posting) {
	list := a.lists[term]
	if list == nil {
		list = &search.List{}
		a.lists[term] = list
	}
	list.Add(posting)
}

// indexSome takes a batch of pages from the queue, and indexes those that are still on topic.
func (t *Tx) indexSome() {
	t.resetOutdatedIndex()
	pageIDs := collectIn(t, scanValue[int64], `DELETE FROM search_queue
		WHERE rowid IN (SELECT rowid FROM search_queue ORDER BY rowid LIMIT ?) RETURNING page_id`, indexBatch)
	added := newAdditions(0)
	for _, pageID := range pageIDs {
		page := &furrowv1.Article{}
		if !t.find(`SELECT details, headline, text FROM pages WHERE id = ?1
			AND EXISTS (SELECT 1 FROM verdicts WHERE page_id = ?1 AND relevant)
			AND NOT EXISTS (SELECT 1 FROM search_entries WHERE page_id = ?1)`,
			[]any{pageID}, blob{page}, &page.Headline, &page.Text) {
			continue
		}
		language := t.analyzer.Language(page.GetLanguage(), page.GetText())
		headline, text := t.analyzer.Tokens(page.GetHeadline(), language), t.analyzer.Tokens(page.GetText(), language)
		entry := t.exec(`INSERT INTO search_entries VALUES (NULL, ?, ?, ?, ?)`, pageID, language, len(headline), len(text))
		if segment := entry / search.SegmentSize; segment != added.segment {
			t.appendToSegment(added)
			added = newAdditions(segment)
		}
		for term, positions := range search.Invert(headline, text) {
			added.add(term, search.Posting{Entry: entry, Positions: positions})
		}
		for word, stem := range search.Compounds(headline, text) {
			added.compounds[[2]string{language, word}] = stem
		}
	}
	t.appendToSegment(added)
}

func (t *Tx) appendToSegment(added *additions) {
	for terms := range slices.Chunk(slices.Sorted(maps.Keys(added.lists)), listsAtOnce) {
		var args []any
		for _, term := range terms {
			args = append(args, added.segment, term, added.lists[term].Entries, added.lists[term].Bytes)
		}
		t.run(`INSERT OR FAIL INTO search_lists VALUES `+strings.Repeat(`(?, ?, ?, ?), `, len(terms)-1)+`(?, ?, ?, ?)
			ON CONFLICT DO UPDATE
			SET entries = entries + excluded.entries, postings = CAST(postings || excluded.postings AS BLOB)`, args...)
	}
	for key, stem := range added.compounds {
		t.run(`INSERT INTO search_compounds VALUES (?, ?, ?, ?)
			ON CONFLICT DO UPDATE SET segment = excluded.segment WHERE segment < excluded.segment`,
			key[0], key[1], stem, added.segment)
	}
}

// purgeSegment rewrites a segment without its removed pages, and reports whether it found one that was worth it.
// That is so once a sixth of its entries are dead, which makes the cost of each removal constant.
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
	kept := newAdditions(segment)
	collectIn(t, func(row scanner) (term string, _ error) {
		var list search.List
		scanErr := row.Scan(&term, &list.Entries, &list.Bytes)
		postings, err := list.Postings(segment)
		for _, posting := range postings {
			if _, isDead := slices.BinarySearch(dead, posting.Entry); !isDead {
				kept.add(term, posting)
			}
		}
		return term, cmp.Or(scanErr, err)
	}, `DELETE FROM search_lists WHERE segment = ? RETURNING term, entries, postings`, segment)
	t.appendToSegment(kept)
	t.exec(allSegments+`DELETE FROM search_compounds WHERE segment = ?2
		AND NOT EXISTS (SELECT 1 FROM segments CROSS JOIN search_lists l ON l.segment = number AND l.term = stem)`,
		search.SegmentSize, segment)
	return true
}

// postings reads where any of some terms stands, in the order of the entries.
func (s *Store) postings(terms []search.Range) ([]search.Posting, error) {
	var all []search.Posting
	for _, r := range terms {
		lists, err := collect(s.readers, func(row scanner) ([]search.Posting, error) {
			var segment int64
			var list search.List
			if err := row.Scan(&segment, &list.Entries, &list.Bytes); err != nil {
				return nil, err
			}
			return list.Postings(segment)
		}, allSegments+`SELECT segment, entries, postings FROM segments
			CROSS JOIN search_lists ON segment = number AND term BETWEEN ?2 AND ?3`, search.SegmentSize, r.First, r.Last)
		if err != nil {
			return nil, err
		}
		all = append(all, slices.Concat(lists...)...)
	}
	return search.Merge(all), nil
}
