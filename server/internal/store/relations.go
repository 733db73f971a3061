package store

import (
	"strconv"
	"strings"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// Relations gives those of some entries' articles, by id. The articles must have been grouped into stories.
func (s *Store) Relations(entries []Entry) (map[string]*furrowv1.Relations, error) {
	ids := make([]int64, len(entries))
	for i, entry := range entries {
		ids[i], _ = strconv.ParseInt(entry.Article.GetId(), 10, 64) // the store wrote it
	}
	byID := map[string]*furrowv1.Relations{}
	_, err := collect(s.readers, func(row scanner) (none struct{}, _ error) {
		var id, merged string
		relations := &furrowv1.Relations{}
		err := row.Scan(&id, &relations.Story, &merged, &relations.DuplicateOf)
		relations.MergedStories = strings.Fields(merged)
		byID[id] = relations
		return none, err
	}, `SELECT own.id,
			(SELECT `+articleUID+` FROM reports v WHERE v.story = r.story ORDER BY v.seq LIMIT 1),
			(SELECT coalesce(group_concat(`+articleUID+`, ' '), '') FROM reports v INDEXED BY reports_merged
				WHERE v.story = r.story AND v.named_story AND v.story != v.id),
			coalesce((SELECT `+articleUID+` FROM verdicts v WHERE v.id = own.duplicate_of), '')
		FROM verdicts own CROSS JOIN reports r ON r.id = own.id WHERE own.id`+amongIDs, jsonList(ids))
	return byID, err
}
