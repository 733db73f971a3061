package store

import (
	"cmp"

	"github.com/mattn/go-sqlite3"
	"google.golang.org/protobuf/proto"

	"github.com/furrow/furrow/plugins/sdk/analysis"
	"github.com/furrow/furrow/plugins/sdk/query"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store/search"
)

// keptQueries bounds a connection's cache of parsed queries, which the filters of many readers share.
const keptQueries = 64

// textFunctions are the SQL functions of one connection that read a page's words.
type textFunctions struct {
	analyzer *analysis.Analyzer
	// parsed holds the latest queries by their source.
	parsed map[string]*query.Query
}

func (f *textFunctions) register(conn *sqlite3.SQLiteConn) error {
	err := cmp.Or(
		conn.RegisterFunc("search_matches", f.matches, true),
		conn.RegisterFunc("labels_match", labelsMatch, true),
	)
	// The triggers of formats 1 to 6 name these, and SQLite looks them up during an upgrade.
	for _, retired := range []string{"search_terms", "search_language", "search_stems", "search_compounds"} {
		err = cmp.Or(err, conn.RegisterFunc(retired, func(...any) string { return "" }, true))
	}
	return err
}

// matches takes a query, and the columns of a page.
func (f *textFunctions) matches(source, url, headline, text string, details []byte) (bool, error) {
	q := f.parsed[source]
	if q == nil {
		var err error
		if q, err = query.Parse(source); err != nil {
			return false, err
		}
		if f.parsed == nil || len(f.parsed) == keptQueries {
			f.parsed = map[string]*query.Query{}
		}
		f.parsed[source] = q
	}
	article := &furrowv1.Article{}
	err := proto.Unmarshal(details, article)
	article.Url, article.Headline, article.Text = url, headline, text
	return q.Matches(f.analyzer, search.Read(f.analyzer, article, q.ReadsText())), err
}
