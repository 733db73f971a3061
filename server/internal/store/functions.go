package store

import (
	"cmp"
	"encoding/json"

	"github.com/mattn/go-sqlite3"
	"google.golang.org/protobuf/proto"

	"github.com/furrow/furrow/plugins/sdk/analysis"
	"github.com/furrow/furrow/plugins/sdk/query"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store/search"
)

// textFunctions are the SQL functions of one connection that read a page's words.
type textFunctions struct {
	analyzer *analysis.Analyzer
	// parsed is the query that was last asked for, as source.
	parsed *query.Query
	source string
}

func (f *textFunctions) register(conn *sqlite3.SQLiteConn) error {
	return cmp.Or(
		conn.RegisterFunc("search_language", f.language, true),
		conn.RegisterFunc("search_stems", f.stems, true),
		conn.RegisterFunc("search_compounds", f.compounds, true),
		conn.RegisterFunc("search_matches", f.matches, true),
		conn.RegisterFunc("labels_match", labelsMatch, true),
		// The triggers of formats 1 and 2 name it.
		conn.RegisterFunc("search_terms", func(text string) string { return f.stems(text, "en") }, true),
	)
}

// language takes the details of a page.
func (f *textFunctions) language(details []byte, text string) (string, error) {
	article := &furrowv1.Article{}
	err := proto.Unmarshal(details, article)
	return f.analyzer.Language(article.GetLanguage(), text), err
}

func (f *textFunctions) stems(text, language string) string {
	return search.Terms(f.analyzer.Tokens(text, language))
}

// compounds gives a JSON object.
func (f *textFunctions) compounds(text, language string) (string, error) {
	object, err := json.Marshal(search.Compounds(f.analyzer.Tokens(text, language)))
	return string(object), err
}

func (f *textFunctions) matches(source, headline, text string, details []byte) (bool, error) {
	if f.parsed == nil || source != f.source {
		parsed, err := query.Parse(source)
		if err != nil {
			return false, err
		}
		f.parsed, f.source = parsed, source
	}
	language, err := f.language(details, text)
	a := f.analyzer
	return f.parsed.Matches(a, language, a.Tokens(headline, language), a.Tokens(text, language)), err
}
