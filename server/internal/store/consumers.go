package store

import (
	"cmp"
	"errors"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// ConsumerState says whether a consumer takes acknowledgements.
type ConsumerState int

// These numbers are stored.
const (
	ConsumerUnknown ConsumerState = iota
	ConsumerActive
	// ConsumerReset lasts until its stream is next opened,
	// so that a reader from before the reset cannot move the position forward again.
	ConsumerReset
	// ConsumerRemoved likewise keeps such a reader from bringing it back.
	ConsumerRemoved
	// ConsumerReopened follows ConsumerReset until the first acknowledgement. Its position still overrides a cursor
	// that the reader keeps, since the reader may have died before it replaced that.
	ConsumerReopened
)

// Consumer is a named reader of the stream.
type Consumer struct {
	Name  string
	State ConsumerState
	Position
	// Filter is nil until its stream is first opened.
	Filter *furrowv1.ArticleFilter
	// StartedAt is when it was registered or last reset, and FromNow whether that put it at the stream's end.
	StartedAt time.Time
	FromNow   bool
	// BriefedAt is by the clock of its reader.
	BriefedAt time.Time
	Fault     Fault
}

// Fault is why a consumer's reader is not getting on. The zero Fault is none.
type Fault struct {
	Cause   string
	Stopped bool
	Since   time.Time
}

// Exists is false for a name that was never used, or has been removed.
func (c *Consumer) Exists() bool {
	return c.State != ConsumerUnknown && c.State != ConsumerRemoved
}

const selectConsumers = `SELECT name, state, seq, floor, filter, filter IS NOT NULL, started_at, from_now, briefed_at,
	fault, fault_stopped, fault_since FROM consumers `

func scanConsumer(row scanner) (*Consumer, error) {
	c := &Consumer{Filter: &furrowv1.ArticleFilter{}}
	var hasFilter bool
	err := row.Scan(&c.Name, &c.State, &c.Seq, &c.Floor, blob{c.Filter}, &hasFilter,
		instant{&c.StartedAt}, &c.FromNow, instant{&c.BriefedAt},
		&c.Fault.Cause, &c.Fault.Stopped, instant{&c.Fault.Since})
	if !hasFilter {
		c.Filter = nil
	}
	return c, err
}

// Consumer returns the consumer of that name, which need not exist.
func (s *Store) Consumer(name string) (*Consumer, error) {
	c, err := first(collect(s.readers, scanConsumer, selectConsumers+`WHERE name = ?`, name))
	return cmp.Or(c, &Consumer{Name: name}), err
}

// UpdateConsumer saves what change makes of a consumer, which need not exist. An error of change saves nothing.
func (s *Store) UpdateConsumer(name string, change func(*Consumer) error) error {
	var refusal error
	err := s.Update(func(t *Tx) {
		c, _ := first(collectIn(t, scanConsumer, selectConsumers+`WHERE name = ?`, name), nil)
		c = cmp.Or(c, &Consumer{Name: name})
		before := *c
		if refusal = change(c); refusal != nil || *c == before {
			return
		}
		t.exec(`INSERT OR REPLACE INTO consumers (name, state, seq, floor, filter, started_at, from_now, briefed_at,
			fault, fault_stopped, fault_since) VALUES (?, ?, ?, ?, iif(?, ?, NULL), ?, ?, ?, ?, ?, ?)`,
			name, c.State, c.Seq, c.Floor, c.Filter != nil, blob{c.Filter},
			instant{&c.StartedAt}, c.FromNow, instant{&c.BriefedAt},
			c.Fault.Cause, c.Fault.Stopped, instant{&c.Fault.Since})
		t.newEvent = c.State != before.State // wakes a reader that waits
	})
	return cmp.Or(err, refusal)
}

// Consumers describes up to limit consumers whose names sort after the given name. A negative limit is none.
func (s *Store) Consumers(after string, limit int) ([]*furrowv1.Consumer, error) {
	consumers, err := collect(s.readers, scanConsumer,
		selectConsumers+`WHERE name > ? AND state != ? ORDER BY name LIMIT ?`, after, ConsumerRemoved, limit)
	described := make([]*furrowv1.Consumer, len(consumers))
	for i := 0; i < len(consumers) && err == nil; i++ {
		described[i], err = s.DescribeConsumer(consumers[i])
	}
	return described, err
}

// DescribeConsumer says how far behind a consumer is.
func (s *Store) DescribeConsumer(c *Consumer) (*furrowv1.Consumer, error) {
	err := s.CheckKept(c.Filter.GetCrawl(), c.Position)
	_, overtaken := errors.AsType[*RemovedError](err)
	if err != nil && !overtaken {
		return nil, err
	}
	lag, err := first(collect(s.readers, scanValue[int64],
		`SELECT (SELECT count(*) FROM events WHERE seq > ?1) + (SELECT count(*) FROM deletions WHERE seq > ?1)`, c.Seq))
	described := &furrowv1.Consumer{
		Name: c.Name, Cursor: s.CursorAt(c.Position), Lag: lag, Overtaken: overtaken, Filter: c.Filter,
		StartedAt: timestamp(c.StartedAt), BriefedAt: timestamp(c.BriefedAt),
	}
	if f := c.Fault; f != (Fault{}) {
		described.Fault = &furrowv1.ConsumerFault{Cause: f.Cause, Stopped: f.Stopped, Since: timestamp(f.Since)}
	}
	return described, err
}
