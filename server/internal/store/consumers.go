package store

import (
	"fmt"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// Consumers lists up to limit consumers whose names come after one.
func (s *Store) Consumers(after string, limit int) ([]*furrowv1.Consumer, error) {
	return s.consumers(`c.name > ? ORDER BY c.name LIMIT ?`, after, limit)
}

// Consumer returns one by its name.
func (s *Store) Consumer(name string) (*furrowv1.Consumer, error) {
	consumer, err := first(s.consumers(`c.name = ?`, name))
	if consumer == nil && err == nil {
		err = fmt.Errorf("consumer %q: %w", name, ErrNotFound)
	}
	return consumer, err
}

func (s *Store) consumers(where string, args ...any) ([]*furrowv1.Consumer, error) {
	return collect(s.readers, func(row scanner) (*furrowv1.Consumer, error) {
		var seq int64
		consumer := &furrowv1.Consumer{}
		err := row.Scan(&consumer.Name, &seq, &consumer.Lag, &consumer.Overtaken)
		consumer.Cursor = s.Cursor(seq)
		return consumer, err
	}, `SELECT c.name, c.seq, (`+selectHead+`) - c.seq, c.seq < floor.seq
		FROM consumers c, floor WHERE `+where, args...)
}

// Floor is the position before the oldest event that retention has left.
func (s *Store) Floor() (int64, error) {
	return first(collect(s.readers, scanValue[int64], `SELECT seq FROM floor`))
}

// RegisterConsumer gives a consumer a position, unless it has one.
func (t *Tx) RegisterConsumer(name string, seq int64) {
	t.exec(`INSERT OR IGNORE INTO consumers VALUES (?, ?)`, name, seq)
}

// MoveConsumer gives a consumer another position, which may be an earlier one.
func (t *Tx) MoveConsumer(name string, seq int64) {
	t.exec(`UPDATE consumers SET seq = ? WHERE name = ?`, seq, name)
}

// DeleteConsumer forgets a consumer's position.
func (t *Tx) DeleteConsumer(name string) {
	t.exec(`DELETE FROM consumers WHERE name = ?`, name)
}
