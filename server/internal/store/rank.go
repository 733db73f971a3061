package store

import (
	"cmp"
	"database/sql"
	"encoding/binary"
	"maps"
	"slices"
	"strings"

	"github.com/furrow/furrow/plugins/sdk/query"
	"github.com/furrow/furrow/server/internal/store/search"
)

// maxCompounds is how many longer words are searched for with a word, the shortest first.
const maxCompounds = 2000

type scoredPage struct {
	id    int64
	score float64
}

// postings counts a term in each page that has it. It is nil for a term that is all stop words.
type postings map[int64]termCount

type termCount struct {
	inHeadline, inText uint32
	// length is the page's, relative to the mean.
	length float64
}

// add takes FTS4's matchinfo in the format "aly": for text and headline, the mean length, this page's, and the hits.
func (c termCount) add(info []byte) termCount {
	at := func(i int) uint32 { return binary.NativeEndian.Uint32(info[4*i:]) }
	length := search.Weigh(at(3), at(2)) / max(1, search.Weigh(at(1), at(0)))
	return termCount{c.inHeadline + at(5), c.inText + at(4), length}
}

// ranking is the work of one search. The index is asked for each term by itself, since a query has other stems in each
// language, and FTS4 can neither keep a phrase to a column nor begin with NOT.
type ranking struct {
	*Store
	query *query.Query
	pages int
	// known holds postings by their expression, which most languages share.
	known map[string]postings
}

// rank scores every page that matches, and puts the best first.
func (s *Store) rank(q *query.Query) (ranked []scoredPage, _ error) {
	if err := s.catchUp(); err != nil {
		return nil, err
	}
	pages, err := first(collect(s.readers, scanValue[int], `SELECT pages FROM search_counts`))
	if err != nil {
		return nil, err
	}
	r := &ranking{Store: s, query: q, pages: pages, known: map[string]postings{}}
	languages, err := collect(s.readers, scanValue[string], `SELECT DISTINCT language FROM search_pages`)
	if err != nil {
		return nil, err
	}
	for _, language := range languages {
		found, err := r.inLanguage(language)
		if err != nil {
			return nil, err
		}
		ranked = append(ranked, found...)
	}
	slices.SortFunc(ranked, func(a, b scoredPage) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.id, a.id))
	})
	return ranked, nil
}

func (r *ranking) inLanguage(language string) ([]scoredPage, error) {
	terms := make([]postings, len(r.query.Terms))
	for i, term := range r.query.Terms {
		var err error
		terms[i], err = r.postingsOf(term.Pattern(r.analyzer, language))
		if err != nil {
			return nil, err
		}
	}
	scan := func(row scanner) (page scoredPage, _ error) {
		err := row.Scan(&page.id)
		page.score = r.bm25(terms, page.id)
		return page, err
	}
	return collect(r.readers, scan, `SELECT page_id FROM json_each(?) found
		CROSS JOIN search_pages ON page_id = found.value WHERE +language = ?`, jsonList(r.matching(terms)), language)
}

// matching lists the pages that the query holds of, among those that have some term that it asks for.
func (r *ranking) matching(terms []postings) []int64 {
	found := map[int64]bool{}
	for i, pages := range terms {
		for id := range pages {
			if !r.query.Terms[i].Excluded && !found[id] && r.holds(terms, id) {
				found[id] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(found))
}

func (r *ranking) holds(terms []postings, id int64) bool {
	return r.query.Eval(func(i int) query.Presence {
		count := terms[i][id]
		switch {
		case terms[i] == nil:
			return query.Ignored
		case count.inHeadline > 0, count.inText > 0 && !r.query.Terms[i].Headline:
			return query.Present
		default:
			return query.Absent
		}
	})
}

func (r *ranking) bm25(terms []postings, id int64) (score float64) {
	for i, pages := range terms {
		count, found := pages[id]
		if found && !r.query.Terms[i].Excluded {
			rarity := search.Rarity(len(pages), r.pages)
			score += search.BM25(rarity, search.Weigh(count.inHeadline, count.inText), count.length)
		}
	}
	return score
}

func (r *ranking) postingsOf(pattern query.Pattern) (postings, error) {
	compounds, err := r.compoundsOf(pattern)
	expressions := append(search.Expressions(r.analyzer, pattern), compounds...)
	key := strings.Join(expressions, " ")
	if key == "" || r.known[key] != nil || err != nil {
		return r.known[key], err
	}
	all := postings{}
	r.known[key] = all
	var id int64
	var info sql.RawBytes
	add := func(row scanner) (struct{}, error) {
		if err := row.Scan(&id, &info); err != nil {
			return struct{}{}, err
		}
		all[id] = all[id].add(info)
		return struct{}{}, nil
	}
	for _, expression := range expressions {
		const selectHits = `SELECT docid, matchinfo(search, 'aly') FROM search WHERE search MATCH ?`
		_, err := collect(r.readers, add, selectHits, expression)
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// compoundsOf gives an expression for each indexed word that has a one-word pattern in it.
func (r *ranking) compoundsOf(pattern query.Pattern) ([]string, error) {
	if len(pattern.Tokens) != 1 || pattern.Prefix {
		return nil, nil
	}
	part, stems := pattern.Tokens[0], map[string]bool{}
	_, err := collect(r.readers, func(row scanner) (struct{}, error) {
		var word, stem string
		err := row.Scan(&word, &stem)
		tokens := r.analyzer.Tokens(word, part.Language())
		if stem != part.Stem && pattern.StartsAt(tokens) {
			stems[`"`+stem+`"`] = true
		}
		if len(stems) == maxCompounds {
			err = errEnough
		}
		return struct{}{}, err
	}, `SELECT word, stem FROM search_compounds WHERE language = ? AND instr(word, ?) ORDER BY length(word)`,
		part.Language(), part.Stem)
	return slices.Sorted(maps.Keys(stems)), err
}
