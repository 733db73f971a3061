-- The search index moves from FTS4 into plain tables, and is built again. FTS4 needs the terms of each page to remove
-- it or to check itself: either a second copy of the text, or functions that no other SQLite has.
DROP TRIGGER search_compact;
DROP TRIGGER search_queue_full;
DROP TRIGGER search_dequeue;
DROP TRIGGER search_changed_verdict;
DROP TRIGGER search_deleted_verdict;
DROP TRIGGER search_deleted_page;
DROP TABLE search_vocabulary;
DROP TABLE search;
DROP VIEW search_content;
DROP TABLE search_pages;
DROP TABLE search_compounds;
DROP TABLE search_counts;

-- One row. Pages stay in search_queue until the index is wanted, which is from the first search on.
CREATE TABLE search_state (
  wanted  INTEGER NOT NULL,
  version INTEGER NOT NULL -- search.Version
);
INSERT INTO search_state VALUES (0, 0);

-- The pages that some crawl finds on topic.
CREATE TABLE search_entries (
  id      INTEGER PRIMARY KEY AUTOINCREMENT,
  page_id INTEGER UNIQUE -- NULL from the page's removal until its postings are purged
);

-- A search counts all its matches, which this spares the reading of their verdicts.
DROP INDEX verdicts_page;
CREATE INDEX verdicts_page ON verdicts (page_id, relevant, duplicate_of, crawl_id);

-- Where each term stands. The segment comes first, so that new pages touch only the end of the table.
CREATE TABLE search_lists (
  segment  INTEGER NOT NULL, -- search_entries.id / search.SegmentSize
  term     TEXT    NOT NULL,
  entries  INTEGER NOT NULL,
  postings BLOB    NOT NULL, -- search.List
  PRIMARY KEY (segment, term)
) WITHOUT ROWID;

-- Finds the stems of the indexed words that begin with another or have it inside, as "Weizenernte" has "Weizen".
CREATE TABLE search_words (
  language TEXT    NOT NULL, -- the code of the rules that it was read by
  word     TEXT    NOT NULL,
  stem     TEXT    NOT NULL,
  segment  INTEGER NOT NULL, -- the first that has it
  PRIMARY KEY (language, word, stem)
) WITHOUT ROWID;

CREATE TRIGGER search_changed_verdict AFTER UPDATE OF page_id, relevant ON verdicts
WHEN new.page_id != old.page_id OR new.relevant != old.relevant BEGIN
  UPDATE search_entries SET page_id = NULL
    WHERE page_id = old.page_id AND NOT EXISTS (SELECT 1 FROM verdicts WHERE page_id = old.page_id AND relevant);
  INSERT INTO search_queue SELECT new.page_id WHERE new.relevant;
END;
CREATE TRIGGER search_deleted_verdict AFTER DELETE ON verdicts WHEN old.relevant BEGIN
  UPDATE search_entries SET page_id = NULL
    WHERE page_id = old.page_id AND NOT EXISTS (SELECT 1 FROM verdicts WHERE page_id = old.page_id AND relevant);
END;
CREATE TRIGGER search_deleted_page BEFORE DELETE ON pages BEGIN
  DELETE FROM search_queue WHERE page_id = old.id;
  UPDATE search_entries SET page_id = NULL WHERE page_id = old.id;
END;

DELETE FROM search_queue;
INSERT INTO search_queue SELECT DISTINCT page_id FROM verdicts WHERE relevant ORDER BY page_id
