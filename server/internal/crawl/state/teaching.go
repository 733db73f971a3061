package state

import (
	"cmp"
	"strings"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
	"github.com/furrow/furrow/server/internal/store"
)

// Teaching is how far a teacher has been asked about the topic as the classifier now describes it.
// The plugins must be awake.
func (s *State) Teaching() store.Teaching {
	if topic := describe(&s.plugins, s.settings); topic != s.record.Teaching.Topic {
		return store.Teaching{Topic: topic}
	}
	return s.record.Teaching
}

// SetTeaching stores how far a teacher has been asked.
func (s *State) SetTeaching(teaching store.Teaching) error {
	s.record.Teaching = teaching
	return s.db.Update(func(t *store.Tx) { t.SetTeaching(s.record.ID, teaching) })
}

// outdatedMarks lists the URLs that a teacher has marked, if the update describes the topic in other words.
func (u *Update) outdatedMarks(db *store.Store, record *store.Crawl) ([]string, error) {
	if !u.NewTopic() || describe(&u.Plugins, u.To) == record.Teaching.Topic {
		return nil, nil
	}
	return db.Committed(record.ID).TeachersMarks()
}

// describe gives a topic in words. A classifier that gives none of its own has only what the user typed.
func describe(plugins *pluginset.Set, given *furrowv1.CrawlSettings) string {
	return cmp.Or(plugins.Topic().GetDescription(), strings.Join(given.GetKeywords(), ", "),
		plugins.Topic().GetTopicName())
}
