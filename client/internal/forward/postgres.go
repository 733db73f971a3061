package forward

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// cursorTable holds the position of each consumer and table. It lies in the schema of the articles' table.
const cursorTable = "furrow_cursors"

// tableName is in lower case, so that it means the same with and without quotes.
var tableName = regexp.MustCompile(`^([a-z_]\w{0,62}\.)?[a-z_]\w{0,62}$`)

// postgres keeps a table of the articles. Events are committed with their cursor, so each is applied once.
type postgres struct {
	config *pgx.ConnConfig
	conn   *pgx.Conn
	// articles and cursors are the tables' names, quoted for SQL.
	articles, cursors string
	// consumer and table are the key of the row in cursors.
	consumer, table string
	cursor          string
}

func newPostgres(to target, consumer string) (*postgres, error) {
	query := to.Query()
	name := strings.ToLower(cmp.Or(query.Get("table"), "furrow_articles"))
	if !tableName.MatchString(name) {
		return nil, errors.New("--to: table is NAME or SCHEMA.NAME, of letters, digits and _")
	}
	query.Del("table")
	config, err := libpqConfig(*to.URL, query)
	if err != nil {
		return nil, fmt.Errorf("--to: %w", err)
	}
	parts := strings.Split(name, ".")
	p := &postgres{config: config, consumer: consumer, articles: pgx.Identifier(parts).Sanitize()}
	p.table = parts[len(parts)-1]
	parts[len(parts)-1] = cursorTable
	p.cursors = pgx.Identifier(parts).Sanitize()
	return p, nil
}

func (p *postgres) connect(ctx context.Context) error {
	return p.transact(ctx, func(tx pgx.Tx) error {
		err := p.createTables(ctx, tx)
		if err != nil {
			return err
		}
		insert := `INSERT INTO ` + p.cursors + ` VALUES ($1, $2, '') ON CONFLICT DO NOTHING`
		_, err = tx.Exec(ctx, insert, p.consumer, p.table)
		if err != nil {
			return err
		}
		p.cursor, err = p.lockCursor(ctx, tx)
		return err
	})
}

// createTables leaves those that exist alone, so that a user without the right to create any can fill them.
func (p *postgres) createTables(ctx context.Context, tx pgx.Tx) error {
	err := lockSchema(ctx, tx)
	if err != nil {
		return err
	}
	var noCursors, noArticles bool
	row := tx.QueryRow(ctx, `SELECT to_regclass($1) IS NULL, to_regclass($2) IS NULL`, p.cursors, p.articles)
	err = row.Scan(&noCursors, &noArticles)
	if err == nil && noCursors {
		_, err = tx.Exec(ctx, `CREATE TABLE `+p.cursors+
			` (consumer text, table_name text, cursor text NOT NULL, PRIMARY KEY (consumer, table_name))`)
	}
	if err != nil || !noArticles {
		return err
	}
	_, err = tx.Exec(ctx, createArticles(p.articles))
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `DELETE FROM `+p.cursors+` WHERE table_name = $1`, p.table) // those of a dropped table
	return err
}

func (p *postgres) upgrade(ctx context.Context) error {
	return p.transact(ctx, func(tx pgx.Tx) error {
		return cmp.Or(lockSchema(ctx, tx), p.addUIDs(ctx, tx), p.addColumns(ctx, tx))
	})
}

// lockSchema makes outputs that start side by side take turns.
func lockSchema(ctx context.Context, tx pgx.Tx) error {
	_, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock(hashtext($1))`, cursorTable)
	return err
}

// addUIDs upgrades a table that is keyed by id. A row has its id in place of a uid until its article is next sent.
func (p *postgres) addUIDs(ctx context.Context, tx pgx.Tx) error {
	var key string
	err := tx.QueryRow(ctx, `SELECT conname FROM pg_constraint WHERE conrelid = to_regclass($1) AND contype = 'p'
		AND NOT EXISTS (SELECT 1 FROM pg_attribute WHERE attrelid = conrelid AND attname = 'uid')`,
		p.articles).Scan(&key)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil
	}
	if err != nil {
		return err
	}
	// A generated column fills the rows without firing the user's triggers.
	upgrade := fmt.Sprintf(`ALTER TABLE %[1]s ADD uid text GENERATED ALWAYS AS (id) STORED; `+
		`ALTER TABLE %[1]s ALTER uid DROP EXPRESSION, DROP CONSTRAINT %[2]s, ADD PRIMARY KEY (uid); `+
		`CREATE INDEX ON %[1]s (id)`, p.articles, pgx.Identifier{key}.Sanitize())
	return alter(ctx, tx, upgrade, "the table needs the key uid: drop any foreign key to it")
}

// addColumns fails if the user has given a column of their own one of the names, rather than write over that.
func (p *postgres) addColumns(ctx context.Context, tx pgx.Tx) error {
	var isCurrent bool
	err := tx.QueryRow(ctx, `SELECT EXISTS (SELECT 1 FROM pg_attribute
		WHERE attrelid = to_regclass($1) AND attname = 'duplicate_of_uid')`, p.articles).Scan(&isCurrent)
	if err != nil || isCurrent {
		return err
	}
	return alter(ctx, tx, addLaterColumns(p.articles),
		"the table needs more columns: rename any of your own that has one of their names")
}

func alter(ctx context.Context, tx pgx.Tx, statements, advice string) error {
	_, err := tx.Exec(ctx, statements)
	if answer, ok := errors.AsType[*pgconn.PgError](err); ok && answer.SeverityUnlocalized == "ERROR" {
		return badSetUp(errors.New(answer.Error()), advice+", and have its owner run: "+statements)
	}
	return err
}

func (p *postgres) lockCursor(ctx context.Context, tx pgx.Tx) (cursor string, err error) {
	query := `SELECT cursor FROM ` + p.cursors + ` WHERE consumer = $1 AND table_name = $2 FOR UPDATE`
	err = tx.QueryRow(ctx, query, p.consumer, p.table).Scan(&cursor)
	if errors.Is(err, pgx.ErrNoRows) {
		err = nil
	}
	return cursor, err
}

func (p *postgres) position() string { return p.cursor }

func (p *postgres) pass(ctx context.Context, cursor string) error {
	return p.apply(ctx, cursor, &pgx.Batch{})
}

func (p *postgres) sendBatch(ctx context.Context, events []*event) (receipt, error) {
	return allOrNone(events, p.apply(ctx, events[len(events)-1].GetCursor(), changeRows(p.articles, events)))
}

// apply commits a batch together with the cursor that it brings the table to.
func (p *postgres) apply(ctx context.Context, cursor string, batch *pgx.Batch) error {
	update := `UPDATE ` + p.cursors + ` SET cursor = $3 WHERE consumer = $1 AND table_name = $2`
	batch.Queue(update, p.consumer, p.table, cursor)
	err := p.transact(ctx, func(tx pgx.Tx) error {
		stored, err := p.lockCursor(ctx, tx)
		switch {
		case err != nil:
			return err
		case stored == cursor: // an earlier try was committed, and only its answer was lost
			return nil
		case stored != p.cursor:
			return badSetUp(errors.New("the position in "+cursorTable+" has changed"),
				"stop any other forwarder of this consumer, and run the command again")
		}
		return tx.SendBatch(ctx, batch).Close()
	})
	if err == nil {
		p.cursor = cursor
	}
	return err
}

func (p *postgres) transact(ctx context.Context, work func(pgx.Tx) error) error {
	if p.conn == nil {
		conn, err := pgx.ConnectConfig(ctx, p.config)
		if err != nil {
			return p.connectionError(err)
		}
		p.conn = conn
	}
	err := pgx.BeginFunc(ctx, p.conn, work)
	if err != nil {
		p.close() // after a failover, only a new connection finds the new primary
	}
	return postgresError(err)
}

func (p *postgres) close() {
	if p.conn != nil {
		ctx, cancel := context.WithTimeout(context.Background(), stopGrace)
		defer cancel()
		_ = p.conn.Close(ctx)
		p.conn = nil
	}
}

// poolerRefusal is needed since PgBouncer gives all its errors one SQLSTATE, those that pass too.
var poolerRefusal = regexp.MustCompile(`authentication failed|no such (database|user)|unsupported startup parameter`)

// connectionError knows that what the server refuses at the start is an option, and no event.
func (p *postgres) connectionError(err error) error {
	answer, ok := errors.AsType[*pgconn.PgError](err)
	switch {
	case !ok && len(p.config.Fallbacks) == 0 && strings.Contains(err.Error(), "server refused TLS"):
		return badSetUp(err, "turn TLS on in the server, or change sslmode in --to")
	case !ok:
	case slices.Contains([]string{"42704", "42602", "42601", "22023", "55P02", "0A000"}, answer.Code):
		return badSetUp(answer, "correct that option in --to, or leave it out")
	case answer.Code == "08P01" && poolerRefusal.MatchString(answer.Message):
		return badSetUp(answer, "check --to against the pooler's settings")
	}
	return postgresError(err)
}

// postgresError goes by the class of the SQLSTATE.
func postgresError(err error) error {
	answer, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return checkTrust(err, "name its authority's PEM file in the sslrootcert option")
	}
	switch fmt.Sprintf("%.2s", answer.Code) {
	case "22", "23", "54", "P0": // the data, a constraint, a limit, a trigger
		return refused(answer)
	case "28":
		return badSetUp(answer, "check the user and the password")
	case "3D", "3F":
		return badSetUp(answer, "create it, or correct its name in --to")
	case "42":
		return badSetUp(answer, "check the user's rights, and that the table is one that Furrow made")
	default:
		return err
	}
}
