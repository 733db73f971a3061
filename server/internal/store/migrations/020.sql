-- What a consumer's reader last reported, as in store.Fault.
ALTER TABLE consumers ADD COLUMN fault TEXT NOT NULL DEFAULT '';
ALTER TABLE consumers ADD COLUMN fault_stopped INTEGER NOT NULL DEFAULT 0;
ALTER TABLE consumers ADD COLUMN fault_since INTEGER;

-- True of a report that a story has gone by, so that readers can be told when that story is merged into another.
ALTER TABLE reports ADD COLUMN named_story INTEGER NOT NULL DEFAULT 0;
UPDATE reports SET named_story = true WHERE story = id AND state != 0;
CREATE INDEX reports_merged ON reports (story) WHERE named_story AND story != id;
