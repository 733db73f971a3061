-- As in store.Consumer.
ALTER TABLE consumers ADD COLUMN started_at INTEGER;
ALTER TABLE consumers ADD COLUMN from_now INTEGER NOT NULL DEFAULT 0;
ALTER TABLE consumers ADD COLUMN briefed_at INTEGER;
