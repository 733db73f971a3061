package store

// MembersAmong lists those of a briefing's articles that are still on topic.
func (s *Store) MembersAmong(ids []int64) ([]*Member, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	return s.members(` AND v.id`+amongIDs, []any{jsonList(ids)})
}
