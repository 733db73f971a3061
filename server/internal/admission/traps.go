package admission

import (
	"strings"

	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/weburl"
)

const (
	maxSegments = 16
	// maxRepeats is how often one segment may stand in a path.
	maxRepeats = 2
	// A family may waste barrenAllowance requests, and barrenPerYield more for each that paid.
	barrenAllowance = 30
	barrenPerYield  = 5
	// maxFamilies bounds the memory. Past it the count starts afresh.
	maxFamilies = 200_000
)

// Traps finds the families of addresses that never end and never pay, such as
// calendars and faceted filters. The zero Traps is ready for use.
type Traps struct {
	families map[string]*yield
}

type yield struct{ fruitful, barren int }

// Family names the addresses that differ from this one only in their numbers,
// in what follows a number, or in their query. It is "" for an address without either.
func Family(address weburl.URL) string {
	path := address.Path
	if digit := strings.IndexAny(path, "0123456789"); digit >= 0 {
		return address.Host + path[:strings.LastIndexByte(path[:digit], '/')+1] + "#" + strings.Repeat("/", min(strings.Count(path[digit:], "/"), 4))
	}
	if address.Query != "" {
		return address.Host + path + "?"
	}
	return ""
}

// Yield is what came of one request. It paid if it gave a new article, or new links out of its own family.
type Yield struct {
	Address weburl.URL
	Paid    bool
}

// Record counts a request.
func (t *Traps) Record(y Yield) {
	family := Family(y.Address)
	if family == "" {
		return
	}
	if t.families == nil || len(t.families) >= maxFamilies {
		t.families = map[string]*yield{}
	}
	if t.families[family] == nil {
		t.families[family] = &yield{}
	}
	if y.Paid {
		t.families[family].fruitful++
	} else {
		t.families[family].barren++
	}
}

func (t *Traps) check(address weburl.URL) Refusal {
	if isGrowing(address.Path) {
		return Refusal{reason.Trap, "its path repeats itself or is very deep"}
	}
	if y := t.families[Family(address)]; y != nil && y.barren >= barrenAllowance+barrenPerYield*y.fruitful {
		return Refusal{reason.Trap, "many addresses like it have given nothing new"}
	}
	return Refusal{}
}

func isGrowing(path string) bool {
	depth := strings.Count(path, "/")
	if depth <= maxRepeats || depth > maxSegments {
		return depth > maxSegments
	}
	seen := map[string]int{}
	for segment := range strings.SplitSeq(path, "/") {
		// Short numbers do repeat, as in /2011/11/11/11/.
		if seen[segment]++; seen[segment] > maxRepeats && (len(segment) > 2 || strings.Trim(segment, "0123456789") != "") {
			return true
		}
	}
	return false
}
