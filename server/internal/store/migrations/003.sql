-- The search index is rebuilt with each page's words read in its own language, and no longer keeps a copy of them.
DROP TRIGGER search_compact;
DROP TRIGGER search_queue_full;
DROP TRIGGER search_dequeue;
DROP TRIGGER search_changed_verdict;
DROP TRIGGER search_deleted_verdict;
DROP TRIGGER search_deleted_page;
DROP TABLE search_vocabulary;
DROP TABLE search;
DROP TABLE searchable;
DELETE FROM search_queue;
UPDATE search_counts SET pages = 0, removed = 0;

-- Pages stay in the queue until the index is wanted, which is from the first search on.
ALTER TABLE search_counts ADD COLUMN wanted INTEGER NOT NULL DEFAULT 0;
CREATE INDEX search_queue_page ON search_queue (page_id);
CREATE TRIGGER search_queue_full AFTER INSERT ON search_queue
WHEN (SELECT wanted FROM search_counts) AND EXISTS (SELECT 1 FROM search_queue LIMIT 1 OFFSET 127) BEGIN
  DELETE FROM search_queue WHERE rowid IN (SELECT rowid FROM search_queue LIMIT 128);
END;

-- The pages that some crawl finds on topic.
CREATE TABLE search_pages (
  page_id  INTEGER PRIMARY KEY,
  language TEXT NOT NULL -- as analysis.Analyzer.Language gives it
);
CREATE INDEX search_pages_language ON search_pages (language);

-- FTS4 reads the terms again to remove a page and to check itself, so a change to the stems needs a new index.
-- Furrow's connections register the functions whose names begin with search_.
CREATE VIEW search_content AS
  SELECT s.page_id AS rowid, search_stems(p.headline, s.language) AS headline, search_stems(p.text, s.language) AS text
  FROM search_pages s CROSS JOIN pages p ON p.id = s.page_id;

-- The text comes first, since a word of any later column takes two bytes more.
CREATE VIRTUAL TABLE search USING fts4(text, headline, content=search_content, tokenize=simple);
CREATE VIRTUAL TABLE search_vocabulary USING fts4aux(search);
INSERT INTO search (search) VALUES ('automerge=8');

-- The indexed words that may have shorter ones in them, as "Weizenernte" has "Weizen".
CREATE TABLE search_compounds (
  language TEXT NOT NULL,
  word     TEXT NOT NULL,
  stem     TEXT NOT NULL,
  PRIMARY KEY (language, word)
) WITHOUT ROWID;

CREATE TRIGGER search_add AFTER INSERT ON search_pages BEGIN
  INSERT INTO search (docid, headline, text) SELECT rowid, headline, text FROM search_content WHERE rowid = new.page_id;
  INSERT OR IGNORE INTO search_compounds
    SELECT new.language, word.key, word.value
    FROM pages p, json_each(search_compounds(p.headline || ' ' || p.text, new.language)) word
    WHERE new.language != 'en' AND p.id = new.page_id;
  UPDATE search_counts SET pages = pages + 1;
END;
CREATE TRIGGER search_remove BEFORE DELETE ON search_pages BEGIN
  DELETE FROM search WHERE docid = old.page_id;
  UPDATE search_counts SET pages = pages - 1, removed = removed + 1;
END;

-- FTS4 only marks a page as removed. A rewrite whenever a sixth is dead gives
-- the space back, at a constant cost for each removal.
CREATE TRIGGER search_compact AFTER UPDATE OF removed ON search_counts WHEN new.removed * 5 > new.pages BEGIN
  INSERT INTO search (search) VALUES ('optimize');
  DELETE FROM search_compounds WHERE NOT EXISTS (SELECT 1 FROM search_vocabulary WHERE term = stem);
  UPDATE search_counts SET removed = 0;
END;

CREATE TRIGGER search_dequeue AFTER DELETE ON search_queue BEGIN
  INSERT INTO search_pages SELECT id, search_language(details, text) FROM pages
    WHERE id = old.page_id
      AND EXISTS (SELECT 1 FROM verdicts WHERE page_id = old.page_id AND relevant)
      AND NOT EXISTS (SELECT 1 FROM search_pages WHERE page_id = old.page_id);
END;
CREATE TRIGGER search_changed_verdict AFTER UPDATE OF page_id, relevant ON verdicts
WHEN new.page_id != old.page_id OR new.relevant != old.relevant BEGIN
  DELETE FROM search_pages
    WHERE page_id = old.page_id AND NOT EXISTS (SELECT 1 FROM verdicts WHERE page_id = old.page_id AND relevant);
  INSERT INTO search_queue SELECT new.page_id WHERE new.relevant;
END;
CREATE TRIGGER search_deleted_verdict AFTER DELETE ON verdicts WHEN old.relevant BEGIN
  DELETE FROM search_pages
    WHERE page_id = old.page_id AND NOT EXISTS (SELECT 1 FROM verdicts WHERE page_id = old.page_id AND relevant);
END;
CREATE TRIGGER search_deleted_page BEFORE DELETE ON pages BEGIN
  DELETE FROM search_queue WHERE page_id = old.id;
  DELETE FROM search_pages WHERE page_id = old.id;
END;

INSERT INTO search_queue SELECT DISTINCT page_id FROM verdicts WHERE relevant ORDER BY page_id
