ALTER TABLE crawls ADD COLUMN judging TEXT NOT NULL DEFAULT '{}'; -- store.Judging as JSON
