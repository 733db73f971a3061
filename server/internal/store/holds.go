package store

import "time"

// Hold is a host's request to be left alone.
type Hold struct {
	Host  string
	Until time.Time
}

// Holds lists the holds that are still in force.
func (s *Store) Holds(now time.Time) ([]*Hold, error) {
	return collect(s.readers, func(row scanner) (*Hold, error) {
		hold := &Hold{}
		return hold, row.Scan(&hold.Host, instant{&hold.Until})
	}, `SELECT host, until FROM holds WHERE until > ?`, instant{&now})
}

// setHold records a hold, so that it outlasts a restart.
func (t *Tx) setHold(hold Hold) {
	t.exec(`INSERT OR REPLACE INTO holds VALUES (?, ?)`, hold.Host, instant{&hold.Until})
}
