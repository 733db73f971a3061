package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"net/url"
	"regexp"

	"github.com/mattn/go-sqlite3"

	"github.com/furrow/furrow/plugins/sdk/analysis"
)

func connect(path, options string) *sql.DB {
	return connectWith(&analysis.Analyzer{}, path, options)
}

// connectWith lets several pools share the memory of one analyzer.
func connectWith(analyzer *analysis.Analyzer, path, options string) *sql.DB {
	const common = "?_busy_timeout=10000&_stmt_cache_size=128&_mutex=no&"
	return sql.OpenDB(connector{"file:" + (&url.URL{Path: path}).EscapedPath() + common + options, analyzer})
}

// connector opens connections that have the functions which the schema calls.
type connector struct {
	source   string
	analyzer *analysis.Analyzer
}

func (c connector) Connect(context.Context) (driver.Conn, error) {
	conn, err := c.Driver().Open(c.source)
	if err != nil {
		return nil, err
	}
	return &connection{SQLiteConn: conn.(*sqlite3.SQLiteConn), rewritten: map[string]string{}}, nil
}

func (c connector) Driver() driver.Driver {
	return &sqlite3.SQLiteDriver{ConnectHook: func(conn *sqlite3.SQLiteConn) error {
		// Otherwise each statement with a trigger would keep its undo log in a file.
		if _, err := conn.Exec(`PRAGMA temp_store = MEMORY`, nil); err != nil {
			return err
		}
		return (&textFunctions{analyzer: c.analyzer}).register(conn)
	}}
}

// connection compiles each statement only once. SQLite's planner looks at the values of some parameters, and then
// compiles the statement again on every run. The driver cannot turn that off, but the planner ignores a parameter that
// is wrapped in a function. BenchmarkStatements shows what that saves.
type connection struct {
	*sqlite3.SQLiteConn
	rewritten map[string]string
}

var plannedParameter = regexp.MustCompile(`(= |IS |LIMIT |OFFSET )(\?\d*)`)

func (c *connection) rewrite(query string) string {
	rewritten, known := c.rewritten[query]
	if !known {
		rewritten = plannedParameter.ReplaceAllString(query, "${1}ifnull($2, NULL)")
		c.rewritten[query] = rewritten
	}
	return rewritten
}

func (c *connection) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	return c.SQLiteConn.QueryContext(ctx, c.rewrite(query), args)
}

func (c *connection) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	return c.SQLiteConn.ExecContext(ctx, c.rewrite(query), args)
}
