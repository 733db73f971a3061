package store

import (
	"cmp"
	"sort"
	"time"
)

// Periods are stretches of time of one length that follow each other.
type Periods struct {
	Start  time.Time
	Length time.Duration
	Count  int
}

// starts lists the beginning of each period, in microseconds.
func (p Periods) starts() []int64 {
	starts := make([]int64, p.Count)
	for i := range starts {
		starts[i] = p.Start.UnixMicro() + int64(i)*p.Length.Microseconds()
	}
	return starts
}

// LastRequestAt is zero for a crawl with no request on record.
func (s *Store) LastRequestAt(crawlID int64) (time.Time, error) {
	return first(collect(s.readers, func(row scanner) (at time.Time, err error) {
		err = row.Scan(instant{&at})
		return at, err
	}, `SELECT at FROM usage WHERE crawl_id = ? ORDER BY id DESC LIMIT 1`, crawlID))
}

// ArticlesPerPeriod counts a crawl's delivered articles by when they were fetched. The site is "" for all.
func (s *Store) ArticlesPerPeriod(crawlID int64, site string, periods Periods) ([]int64, error) {
	where, args := "", []any{jsonList(periods.starts()), periods.Length.Microseconds(), crawlID}
	if site != "" {
		where, args = ` AND site = ?4`, append(args, site)
	}
	return collect(s.readers, scanValue[int64], `SELECT (
			SELECT count(*) FROM verdicts WHERE crawl_id = ?3 AND `+isDelivered+where+`
				AND seen_at >= period.value AND seen_at < period.value + ?2
		) FROM json_each(?1) period ORDER BY period.key`, args...)
}

// RequestsPerPeriod counts a crawl's records of use. Their ids rise with time, so a binary search finds
// where each period ends, and the counting reads only the index.
func (s *Store) RequestsPerPeriod(crawlID int64, periods Periods) ([]int64, error) {
	number := func(query string, args ...any) (int64, error) {
		return first(collect(s.readers, scanValue[int64], query, args...))
	}
	last, err := number(`SELECT coalesce(max(id), 0) FROM usage WHERE crawl_id = ?`, crawlID)
	counts := make([]int64, periods.Count)
	var from int64
	for i, start := range periods.starts() {
		size := sort.Search(int(last+1-from), func(offset int) bool {
			at, readErr := number(`SELECT at FROM usage WHERE crawl_id = ? AND id >= ? ORDER BY id LIMIT 1`,
				crawlID, from+int64(offset))
			err = cmp.Or(err, readErr)
			return at >= start+periods.Length.Microseconds()
		})
		if err != nil {
			return nil, err
		}
		end := from + int64(size)
		counts[i], err = number(`SELECT count(*) FROM usage
			WHERE crawl_id = ? AND id >= ? AND id < ?`, crawlID, from, end)
		from = end
	}
	return counts, err
}
