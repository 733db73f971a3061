package forms

import (
	"encoding/json"
	"fmt"
	"iter"
)

// state is all that a Prober knows. Its parts refer to each other by index, so that it can be saved as it is.
type state struct {
	Site     string
	Forms    []*probe
	Queries  []*query
	Requests int
	// Pending is the index of the query whose Next URL is being fetched, or none.
	Pending int
	// Seen has the query that first brought each result, or none once the result has been judged.
	Seen  map[uint32]int
	Words vocabulary
}

const none = -1

// probe is a form with what has been learnt of it.
type probe struct {
	Form
	// Boilerplate has, in order, the links of the page for "nothing found".
	Boilerplate []uint32 `json:"Furniture"` // its name in stored state
	// Fresh counts how often a query's first page had a new result. FreshBy counts the same for each field's options.
	Fresh   tally
	FreshBy []tally
	// Longest is the most results of any query. A query with nearly as many was probably cut off by the site.
	Longest int
	Wasted  int
}

// query is one filling of a form, with all its pages.
type query struct {
	Form    int
	Term    string
	Choices []choice `json:",omitempty"`
	// Parent is the query that this one varies by its last choice, or none.
	Parent int
	// Learnt is true if the term is not one of the topic's.
	Learnt bool `json:",omitempty"`
	// Next is the URL of the page to come, if any.
	Next           string `json:",omitempty"`
	Pages, Results int
	// Barren counts the last pages that had nothing new, and Digest stands for the results of the very last.
	Barren int `json:",omitempty"`
	Digest uint32
	// Brought counts the new results of the query and its variations, and OnTopic those that have been judged.
	Brought int
	OnTopic tally
	// Stepped counts the options that have been tried, by field.
	Stepped map[int]int `json:",omitempty"`
}

func (s *state) finish() (index int, q *query, form *probe) {
	if index, s.Pending = s.Pending, none; index == none {
		return none, nil, nil
	}
	q = s.Queries[index]
	q.Next = ""
	return index, q, s.Forms[q.Form]
}

// lineage yields a query and those that it is a variation of.
func (s *state) lineage(index int) iter.Seq[*query] {
	return func(yield func(*query) bool) {
		for index != none && yield(s.Queries[index]) {
			index = s.Queries[index].Parent
		}
	}
}

// record notes what one page of a query brought.
func (s *state) record(q *query, results int, fresh bool) {
	form := s.Forms[q.Form]
	switch q.Barren++; {
	case fresh:
		form.Wasted, q.Barren = 0, 0
	case results == 0:
		form.Wasted += costEmpty
	default:
		form.Wasted += costRepeat
	}
	if q.Pages > 1 {
		return
	}
	if q.Parent == none {
		form.Fresh.count(fresh)
		return
	}
	field := q.Choices[len(q.Choices)-1].Field
	form.FreshBy[field].count(fresh)
	if results > 0 && s.Queries[q.Parent].Results == 0 {
		form.Fields[field].Narrow = true // what looked like "all" was "please choose"
	}
}

// MarshalJSON saves the whole state.
func (p *Prober) MarshalJSON() ([]byte, error) {
	return json.Marshal(p.state)
}

// UnmarshalJSON restores what MarshalJSON saved.
func (p *Prober) UnmarshalJSON(data []byte) error {
	restored := NewProber("")
	if err := json.Unmarshal(data, &restored.state); err != nil {
		return fmt.Errorf("restore a site's search forms: %w", err)
	}
	*p = *restored
	return nil
}
