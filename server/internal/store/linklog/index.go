package linklog

import (
	"cmp"
	"hash/maphash"
	"math"
	"slices"

	"github.com/tidwall/btree"

	"github.com/furrow/furrow/server/internal/web/weburl"
)

// Index finds the URLs of a log by id, by URL and by their order within an origin. It takes about 140 bytes for each,
// and holds no pointers for the collector to follow. It is not safe for concurrent use.
type Index struct {
	seed maphash.Seed
	// entries are in the order of their ids. Those that are removed stay until they are half of all.
	entries []Entry
	byURL   map[uint64]int64
	queues  *btree.BTreeG[place]
}

// Entry is a URL that is in the log.
type Entry struct {
	ID       int64
	Priority float64
	// Span is that of its latest Put, and zero once it is removed.
	Span Span

	crawlID     int64
	url, origin uint64
}

// place is where a URL stands in the queue of its origin.
type place struct {
	origin   uint64
	priority float64
	id       int64
}

func (e *Entry) place() place { return place{e.origin, e.Priority, e.ID} }

func (p place) before(other place) bool {
	switch {
	case p.origin != other.origin:
		return p.origin < other.origin
	case p.priority != other.priority:
		return p.priority > other.priority
	default:
		return p.id < other.id
	}
}

// NewIndex returns the index of an empty log.
func NewIndex() *Index {
	return &Index{
		seed:   maphash.MakeSeed(),
		byURL:  map[uint64]int64{},
		queues: btree.NewBTreeGOptions(place.before, btree.Options{NoLocks: true}),
	}
}

// Len counts the URLs.
func (x *Index) Len() int { return x.queues.Len() }

// Apply takes in the next record of the log. A Rank or a Remove of a URL that is not there does nothing.
func (x *Index) Apply(crawlID int64, r *Record, at Span) {
	i, isListed := x.search(r.ID)
	switch {
	case isListed && x.entries[i].Span != 0:
		x.change(&x.entries[i], r, at)
	case r.Kind == Put:
		e := Entry{
			ID: r.ID, Priority: r.Priority, Span: at,
			crawlID: crawlID, url: x.hashURL(crawlID, r.URL), origin: x.hashOrigin(crawlID, r.URL.Origin()),
		}
		x.entries = slices.Insert(x.entries, i, e)
		x.byURL[e.url] = e.ID
		x.queues.Set(e.place())
	}
}

func (x *Index) change(e *Entry, r *Record, at Span) {
	if r.Kind == Remove {
		x.remove(e)
		return
	}
	if r.Kind == Put {
		e.Span = at
	}
	if e.Priority != r.Priority {
		x.queues.Delete(e.place())
		e.Priority = r.Priority
		x.queues.Set(e.place())
	}
}

func (x *Index) remove(e *Entry) {
	x.queues.Delete(e.place())
	delete(x.byURL, e.url)
	e.Span = 0
	if len(x.entries) > 2*x.Len() {
		x.entries = slices.DeleteFunc(x.entries, func(e Entry) bool { return e.Span == 0 })
	}
}

func (x *Index) search(id int64) (int, bool) {
	if last := len(x.entries) - 1; last < 0 || x.entries[last].ID < id {
		return last + 1, false
	}
	return slices.BinarySearchFunc(x.entries, id, func(e Entry, id int64) int { return cmp.Compare(e.ID, id) })
}

func (x *Index) hashURL(crawlID int64, url weburl.URL) uint64 {
	return maphash.Comparable(x.seed, url) + uint64(crawlID)
}

func (x *Index) hashOrigin(crawlID int64, origin string) uint64 {
	return maphash.String(x.seed, origin) + uint64(crawlID)
}

// ByID returns the URL that has an id.
func (x *Index) ByID(id int64) (Entry, bool) {
	if i, isListed := x.search(id); isListed && x.entries[i].Span != 0 {
		return x.entries[i], true
	}
	return Entry{}, false
}

// ByURL returns a crawl's entry for a URL.
func (x *Index) ByURL(crawlID int64, url weburl.URL) (Entry, bool) {
	if id, ok := x.byURL[x.hashURL(crawlID, url)]; ok {
		return x.ByID(id)
	}
	return Entry{}, false
}

// After lists the first of a crawl's URLs whose ids come after one.
func (x *Index) After(crawlID, id int64, limit int) (found []Entry) {
	start, _ := x.search(id + 1)
	for _, e := range x.entries[start:] {
		if len(found) == limit {
			break
		}
		if e.Span != 0 && e.crawlID == crawlID {
			found = append(found, e)
		}
	}
	return found
}

// Best lists the first URLs of an origin's queue: by priority, and then by id.
func (x *Index) Best(crawlID int64, origin string, limit int) (found []Entry) {
	start := place{origin: x.hashOrigin(crawlID, origin), priority: math.Inf(1)}
	x.queues.Ascend(start, func(p place) bool {
		if p.origin != start.origin || len(found) == limit {
			return false
		}
		e, _ := x.ByID(p.id)
		found = append(found, e)
		return true
	})
	return found
}

// Heads lists the first URL of each of a crawl's queues, in no set order.
func (x *Index) Heads(crawlID int64) (found []Entry) {
	var previous place
	x.queues.Scan(func(p place) bool {
		if previous.id == 0 || p.origin != previous.origin {
			if e, _ := x.ByID(p.id); e.crawlID == crawlID {
				found = append(found, e)
			}
		}
		previous = p
		return true
	})
	return found
}
