package store

import (
	"cmp"

	"github.com/mattn/go-sqlite3"
	"google.golang.org/protobuf/proto"

	"github.com/furrow/furrow/plugins/sdk/analysis"
	"github.com/furrow/furrow/plugins/sdk/query"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// textFunctions are the SQL functions of one connection that read a page's words.
type textFunctions struct {
	analyzer *analysis.Analyzer
	// parsed is the query that was last asked for, as source.
	parsed *query.Query
	source string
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
func (f *textFunctions) matches(source, headline, text string, details []byte) (bool, error) {
	if f.parsed == nil || source != f.source {
		parsed, err := query.Parse(source)
		if err != nil {
			return false, err
		}
		f.parsed, f.source = parsed, source
	}
	article := &furrowv1.Article{}
	err := proto.Unmarshal(details, article)
	a := f.analyzer
	language := a.Language(article.GetLanguage(), text)
	return f.parsed.Matches(a, language, a.Tokens(headline, language), a.Tokens(text, language)), err
}
