package store

import (
	"slices"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// Mark is the user's decision on whether the article at a URL is on topic.
type Mark struct {
	*furrowv1.Mark
	ID int64
}

// SetMark adds a mark, in place of any earlier one on its URL.
func (t *Tx) SetMark(crawlID int64, mark *furrowv1.Mark) {
	details := proto.CloneOf(mark)
	details.Url, details.Relevant = "", false
	t.exec(`INSERT OR REPLACE INTO marks (crawl_id, url, relevant, details) VALUES (?, ?, ?, ?)`,
		crawlID, mark.GetUrl(), mark.GetRelevant(), blob{details})
}

// DeleteMark takes a mark back.
func (t *Tx) DeleteMark(crawlID int64, url string) {
	t.exec(`DELETE FROM marks WHERE crawl_id = ? AND url = ?`, crawlID, url)
}

func scanMark(row scanner) (Mark, error) {
	mark := Mark{Mark: &furrowv1.Mark{}}
	err := row.Scan(&mark.ID, blob{mark.Mark}, &mark.Url, &mark.Relevant)
	return mark, err
}

const selectMarks = `SELECT id, details, url, relevant FROM marks WHERE crawl_id = ? `

// Marks lists the marks after an id, the oldest first.
func (r records) Marks(after int64, limit int) ([]Mark, error) {
	return read(r, scanMark, selectMarks+`AND id > ? ORDER BY id LIMIT ?`, r.crawlID, after, limit)
}

// CountMarks is how many the crawl has.
func (r records) CountMarks() (int64, error) {
	return first(read(r, scanValue[int64], `SELECT count(*) FROM marks WHERE crawl_id = ?`, r.crawlID))
}

// LatestMarks lists the newest first.
func (r records) LatestMarks(limit int) ([]Mark, error) {
	return read(r, scanMark, selectMarks+`ORDER BY id DESC LIMIT ?`, r.crawlID, limit)
}

// TeachersMarks lists the URLs whose marks a teacher has made.
func (r records) TeachersMarks() ([]string, error) {
	urls, err := read(r, func(row scanner) (string, error) {
		mark, err := scanMark(row)
		if mark.GetTeacher() == "" {
			return "", err
		}
		return mark.GetUrl(), err
	}, selectMarks, r.crawlID)
	return slices.DeleteFunc(urls, func(url string) bool { return url == "" }), err
}

// MarkAt returns the mark on a URL, or nil.
func (r records) MarkAt(url string) (*furrowv1.Mark, error) {
	mark, err := first(read(r, scanMark, selectMarks+`AND url = ?`, r.crawlID, url))
	return mark.Mark, err
}

// MarkedURLs says of each marked URL whether it is on topic.
func (r records) MarkedURLs() (map[string]bool, error) {
	marked := map[string]bool{}
	_, err := read(r, func(row scanner) (url string, err error) {
		var relevant bool
		err = row.Scan(&url, &relevant)
		marked[url] = relevant
		return url, err
	}, `SELECT url, relevant FROM marks WHERE crawl_id = ?`, r.crawlID)
	return marked, err
}
