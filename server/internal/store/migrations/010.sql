-- An event keeps all that a filter can ask of the version before it, so that a reader hears when an article leaves its filter.
ALTER TABLE events ADD COLUMN relevant INTEGER NOT NULL DEFAULT 0;
ALTER TABLE events ADD COLUMN page_id INTEGER; -- NULL unless that version was on topic
ALTER TABLE events ADD COLUMN site TEXT;
ALTER TABLE events ADD COLUMN labels TEXT;     -- NULL for the present ones
-- When the event happened. Earlier formats knew only when the article was fetched.
ALTER TABLE events ADD COLUMN at INTEGER;
UPDATE events SET (relevant, page_id, site, at) =
  (SELECT kind != 1, iif(kind != 1, page_id, NULL), iif(kind != 1, site, NULL), seen_at FROM verdicts WHERE id = verdict_id);
CREATE INDEX events_page ON events (page_id) WHERE page_id IS NOT NULL;

-- The retractions of a deleted crawl's articles. They take their positions from the sequence of events.
CREATE TABLE deletions (
  seq        INTEGER PRIMARY KEY,
  at         INTEGER NOT NULL,
  article_id INTEGER NOT NULL,
  uid        TEXT    NOT NULL,
  revision   INTEGER NOT NULL,
  crawl      TEXT    NOT NULL,
  url        TEXT    NOT NULL,
  site       TEXT    NOT NULL, -- empty if it has been on several
  seen_at    INTEGER NOT NULL,
  original   INTEGER NOT NULL  -- whether it has ever been one
);

-- A deleted crawl may have had the name of a new one, and its readers must still learn of what retention took.
CREATE TRIGGER crawls_added AFTER INSERT ON crawls BEGIN
  UPDATE crawls SET removed_through = (SELECT seq FROM floor) WHERE id = new.id;
END;
CREATE TRIGGER deletions_removed AFTER DELETE ON deletions BEGIN
  UPDATE floor SET seq = max(seq, old.seq);
  UPDATE crawls SET removed_through = max(removed_through, old.seq) WHERE name = old.crawl;
END;

ALTER TABLE consumers ADD COLUMN floor INTEGER NOT NULL DEFAULT 0; -- as in store.Position
ALTER TABLE consumers ADD COLUMN state INTEGER NOT NULL DEFAULT 1; -- store.ConsumerState
ALTER TABLE consumers ADD COLUMN filter BLOB                       -- furrow.v1.ArticleFilter; NULL until it is first read
