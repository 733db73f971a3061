package store

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/furrow/furrow/plugins/sdk/query"
	"github.com/furrow/furrow/server/internal/store/search"
)

// maxCompounds is how many longer words are searched for with a word, the shortest first.
const maxCompounds = 2000

type scoredPage struct {
	id    int64
	score float64
}

// counts holds how often a term stands in each entry that has it. It is nil for a term that is all stop words.
type counts map[int64]termCount

type termCount struct {
	inHeadline, inText uint32
}

// ranking is the work of one search. A query has other stems in each language, so it is run once for each.
type ranking struct {
	*Store
	query *query.Query
	// entries and meanLength describe the whole index.
	entries    int
	meanLength float64
	// known holds counts by their terms, which most languages share.
	known map[string]counts
}

// rank scores every page that matches, and puts the best first.
func (s *Store) rank(q *query.Query) (ranked []scoredPage, _ error) {
	if err := s.catchUp(); err != nil {
		return nil, err
	}
	r := &ranking{Store: s, query: q, known: map[string]counts{}}
	var headlineWords, textWords uint32
	err := s.readers.QueryRow(`SELECT entries, round(1.0 * headline_words / max(entries, 1)),
		round(1.0 * text_words / max(entries, 1)) FROM search_state`).Scan(&r.entries, &headlineWords, &textWords)
	if err != nil {
		return nil, fmt.Errorf("read the database: %w", err)
	}
	r.meanLength = max(1, search.Weigh(headlineWords, textWords))
	languages, err := collect(s.readers, scanValue[string], `SELECT DISTINCT language FROM search_entries`)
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
	terms := make([]counts, len(r.query.Terms))
	for i, term := range r.query.Terms {
		var err error
		terms[i], err = r.count(term.Pattern(r.analyzer, language))
		if err != nil {
			return nil, err
		}
	}
	scan := func(row scanner) (page scoredPage, _ error) {
		var entry, headlineWords, textWords int64
		err := row.Scan(&entry, &page.id, &headlineWords, &textWords)
		page.score = r.bm25(terms, entry, search.Weigh(uint32(headlineWords), uint32(textWords))/r.meanLength)
		return page, err
	}
	return collect(r.readers, scan, `SELECT e.id, page_id, headline_words, text_words FROM json_each(?) found
		CROSS JOIN search_entries e ON e.id = found.value WHERE +language = ? AND page_id IS NOT NULL`,
		jsonList(r.matching(terms)), language)
}

// matching lists the entries that the query holds of, among those that have some term that it asks for.
func (r *ranking) matching(terms []counts) []int64 {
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

func (r *ranking) holds(terms []counts, id int64) bool {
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

func (r *ranking) bm25(terms []counts, id int64, length float64) (score float64) {
	for i, pages := range terms {
		count, found := pages[id]
		if found && !r.query.Terms[i].Excluded {
			rarity := search.Rarity(len(pages), r.entries)
			score += search.BM25(rarity, search.Weigh(count.inHeadline, count.inText), length)
		}
	}
	return score
}

// count finds a word or a phrase in the index.
func (r *ranking) count(pattern query.Pattern) (counts, error) {
	compounds, err := r.compoundsOf(pattern)
	words := search.Ranges(r.analyzer, pattern)
	if len(words) == 0 || err != nil {
		return nil, err
	}
	for _, stem := range compounds {
		words[0] = append(words[0], search.Exactly(stem))
	}
	key := fmt.Sprint(words)
	if r.known[key] != nil {
		return r.known[key], nil
	}
	found, err := r.postings(words[0])
	for i := 1; i < len(words) && len(found) > 0 && err == nil; i++ {
		var next []search.Posting
		next, err = r.postings(words[i])
		found = search.Phrase(found, next)
	}
	all := make(counts, len(found))
	for _, posting := range found {
		inHeadline, inText := posting.Counts()
		all[posting.Entry] = termCount{inHeadline, inText}
	}
	r.known[key] = all
	return all, err
}

// compoundsOf gives the stem of each indexed word that has a one-word pattern in it.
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
			stems[stem] = true
		}
		if len(stems) == maxCompounds {
			err = errEnough
		}
		return struct{}{}, err
	}, `SELECT word, stem FROM search_compounds WHERE language = ? AND instr(word, ?) ORDER BY length(word)`,
		part.Language(), part.Stem)
	return slices.Sorted(maps.Keys(stems)), err
}
