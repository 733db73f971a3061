-- Times are microseconds since 1970. Blobs are protobuf messages unless noted.
-- Reasons and states are the numbers of furrow.v1.Reason and CrawlState.

CREATE TABLE crawls (
  id           INTEGER PRIMARY KEY AUTOINCREMENT,
  name         TEXT    NOT NULL UNIQUE,
  created_at   INTEGER NOT NULL,
  state        INTEGER NOT NULL,
  state_detail TEXT    NOT NULL DEFAULT '',
  requests     INTEGER NOT NULL DEFAULT 0,
  elapsed      INTEGER NOT NULL DEFAULT 0,  -- nanoseconds
  review_after INTEGER NOT NULL DEFAULT -1, -- urls.id reached by a review under way, or -1
  teach_after  INTEGER NOT NULL DEFAULT 0,  -- outcomes up to this id belong to an earlier topic
  plugins      BLOB                         -- furrow.v1.Crawl with its plugins alone
);

-- Apart from crawls, whose rows are written with every page.
CREATE TABLE settings (
  crawl_id INTEGER PRIMARY KEY,
  settings BLOB NOT NULL -- furrow.v1.CrawlSettings
);

-- Every address that a crawl has met. The waiting ones are its frontier.
CREATE TABLE urls (
  id           INTEGER PRIMARY KEY,
  crawl_id     INTEGER NOT NULL,
  origin       TEXT    NOT NULL,
  path         TEXT    NOT NULL, -- with its query
  depth        INTEGER NOT NULL,
  parent_id    INTEGER NOT NULL, -- 0 for a seed
  reason       INTEGER NOT NULL,
  detail       TEXT    NOT NULL,
  priority     REAL    NOT NULL,
  credit       REAL    NOT NULL, -- OPIC's cash, or PageRank
  attempts     INTEGER NOT NULL,
  published_at INTEGER,
  found_at     INTEGER NOT NULL,
  lead_id      INTEGER NOT NULL, -- the listing that first showed it, or 0
  fresh        INTEGER NOT NULL, -- whether that was on a later visit
  evidence     BLOB    NOT NULL, -- furrow.plugin.v1.Candidate without url and depth
  UNIQUE (crawl_id, origin, path)
);
CREATE INDEX urls_waiting ON urls (crawl_id, origin, priority DESC) WHERE reason = 1;
CREATE INDEX urls_seeds ON urls (crawl_id) WHERE depth = 0;

CREATE TABLE links (
  url_id  INTEGER PRIMARY KEY,
  targets BLOB NOT NULL -- urls.id of each link, as varints of their differences
);

CREATE TABLE tallies (
  crawl_id INTEGER NOT NULL,
  reason   INTEGER NOT NULL,
  count    INTEGER NOT NULL,
  PRIMARY KEY (crawl_id, reason)
) WITHOUT ROWID;

-- New addresses are counted by the program, many at once.
CREATE TRIGGER tally_changed_url AFTER UPDATE OF reason ON urls WHEN new.reason != old.reason BEGIN
  INSERT INTO tallies VALUES (old.crawl_id, old.reason, -1) ON CONFLICT DO UPDATE SET count = count - 1;
  INSERT INTO tallies VALUES (new.crawl_id, new.reason, 1) ON CONFLICT DO UPDATE SET count = count + 1;
END;

-- Hashes of the fetched addresses that retention has removed, so that they are not fetched again.
CREATE TABLE expired (
  crawl_id INTEGER NOT NULL,
  hash     INTEGER NOT NULL, -- XXH64 of the URL
  day      INTEGER NOT NULL, -- of its removal, since 1970
  PRIMARY KEY (crawl_id, hash)
) WITHOUT ROWID;

-- What is known of the pages that may be visited again.
CREATE TABLE revisits (
  url_id     INTEGER PRIMARY KEY,
  crawl_id   INTEGER NOT NULL,
  origin     TEXT    NOT NULL,
  site       TEXT    NOT NULL,
  listing    INTEGER NOT NULL, -- whether it is watched for links
  due_at     INTEGER,          -- NULL while no visit is planned
  visited_at INTEGER NOT NULL,
  leads      INTEGER NOT NULL,
  history    TEXT    NOT NULL  -- store.History as JSON
);
CREATE INDEX revisits_due ON revisits (crawl_id, origin, listing, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX revisits_site ON revisits (crawl_id, site) WHERE listing;

CREATE TABLE sites (
  crawl_id   INTEGER NOT NULL,
  site       TEXT    NOT NULL,
  status     INTEGER NOT NULL, -- furrow.v1.SourceStatus
  health     INTEGER NOT NULL, -- furrow.v1.SourceHealth
  pages      INTEGER NOT NULL,
  articles   INTEGER NOT NULL,
  downloads  INTEGER NOT NULL,
  visited_at INTEGER,
  vitals     TEXT    NOT NULL, -- store.Vitals as JSON
  PRIMARY KEY (crawl_id, site)
) WITHOUT ROWID;
CREATE INDEX sites_flagged ON sites (crawl_id) WHERE health > 1 AND status IN (2, 3, 4);

-- How far the search forms of each site have been worked.
CREATE TABLE searches (
  crawl_id INTEGER NOT NULL,
  site     TEXT    NOT NULL,
  state    TEXT    NOT NULL, -- store.SiteSearch as JSON
  PRIMARY KEY (crawl_id, site)
);

-- Documents as they were fetched, in UTF-8 and packed with Zstandard.
CREATE TABLE documents (
  url_id INTEGER PRIMARY KEY,
  html   BLOB NOT NULL
);

-- Hosts that asked to be left alone. A hold binds every crawl.
CREATE TABLE holds (
  host  TEXT PRIMARY KEY,
  until INTEGER NOT NULL
) WITHOUT ROWID;

-- Extracted articles, on topic or not, stored once for all crawls.
CREATE TABLE pages (
  id       INTEGER PRIMARY KEY,
  digest   BLOB NOT NULL UNIQUE, -- SHA-256 of the other columns
  url      TEXT NOT NULL,
  headline TEXT NOT NULL,
  details  BLOB NOT NULL,        -- furrow.v1.Article with the page's other fields
  text     TEXT NOT NULL
);

-- What one crawl made of one page. The id is the article's.
CREATE TABLE verdicts (
  id           INTEGER PRIMARY KEY AUTOINCREMENT,
  crawl_id     INTEGER NOT NULL,
  url_id       INTEGER NOT NULL,
  page_id      INTEGER NOT NULL,
  relevant     INTEGER NOT NULL,
  duplicate_of INTEGER NOT NULL, -- 0 for an original
  site         TEXT    NOT NULL,
  category     TEXT    NOT NULL COLLATE NOCASE,
  relevance    REAL    NOT NULL,
  published_at INTEGER,
  seen_at      INTEGER NOT NULL,
  kept_since   INTEGER NOT NULL, -- seen_at, or when it was last sent as new
  revision     INTEGER NOT NULL,
  canonical    TEXT    NOT NULL,
  fingerprint  BLOB    NOT NULL, -- dedup.Fingerprint
  details      BLOB    NOT NULL  -- furrow.v1.Article with the crawl's other fields
);
CREATE INDEX verdicts_url ON verdicts (url_id);
CREATE INDEX verdicts_page ON verdicts (page_id);
CREATE INDEX verdicts_age ON verdicts (crawl_id, kept_since);
CREATE INDEX verdicts_copies ON verdicts (duplicate_of) WHERE duplicate_of != 0;

-- Finds the originals that a new article may copy.
CREATE TABLE copy_keys (
  crawl_id   INTEGER NOT NULL,
  key        INTEGER NOT NULL,
  verdict_id INTEGER NOT NULL,
  PRIMARY KEY (crawl_id, key, verdict_id)
) WITHOUT ROWID;

-- The stream. The last columns are the verdict's before a change, so that a filter that took the article hears of it.
CREATE TABLE events (
  seq          INTEGER PRIMARY KEY AUTOINCREMENT,
  kind         INTEGER NOT NULL, -- furrow.v1.EventKind
  verdict_id   INTEGER NOT NULL,
  revision     INTEGER NOT NULL,
  duplicate_of INTEGER NOT NULL,
  category     TEXT    NOT NULL COLLATE NOCASE,
  relevance    REAL    NOT NULL,
  published_at INTEGER
);
CREATE INDEX events_verdict ON events (verdict_id);

-- One row: the last position of the stream that retention has removed.
CREATE TABLE floor (seq INTEGER NOT NULL);
INSERT INTO floor VALUES (0);

-- Each opening of the database begins an epoch, which holds the events after its start.
CREATE TABLE epochs (
  start INTEGER PRIMARY KEY,
  token INTEGER NOT NULL
);

CREATE TABLE consumers (
  name TEXT PRIMARY KEY,
  seq  INTEGER NOT NULL
) WITHOUT ROWID;

-- What the scorer was told, so that another process or another scorer can be told again.
CREATE TABLE outcomes (
  id       INTEGER PRIMARY KEY AUTOINCREMENT,
  crawl_id INTEGER NOT NULL,
  url_id   INTEGER NOT NULL,
  at       INTEGER NOT NULL,
  outcome  BLOB    NOT NULL  -- furrow.plugin.v1.Outcome, less the text that its page has
);
CREATE INDEX outcomes_crawl ON outcomes (crawl_id);

-- What each request cost. Times are nanoseconds here.
CREATE TABLE usage (
  id       INTEGER PRIMARY KEY,
  crawl_id INTEGER NOT NULL,
  url_id   INTEGER NOT NULL,
  at       INTEGER NOT NULL,
  reason   INTEGER NOT NULL, -- 0 for a later visit, or a try that is to be repeated
  elapsed  INTEGER NOT NULL,
  cpu      INTEGER NOT NULL,
  sent     INTEGER NOT NULL,
  received INTEGER NOT NULL,
  memory   INTEGER NOT NULL
);
CREATE INDEX usage_crawl ON usage (crawl_id);

-- The terms by which the scorer has widened the topic. Articles name the revision that judged them.
CREATE TABLE revisions (
  crawl_id INTEGER NOT NULL,
  number   INTEGER NOT NULL,
  at       INTEGER NOT NULL,
  revision BLOB    NOT NULL, -- furrow.plugin.v1.TopicRevision
  PRIMARY KEY (crawl_id, number)
) WITHOUT ROWID;

CREATE TABLE scorer_states (
  crawl_id INTEGER NOT NULL,
  scorer   TEXT    NOT NULL,
  format   TEXT    NOT NULL,
  taught   INTEGER NOT NULL, -- the last outcome that the state includes
  state    BLOB,
  PRIMARY KEY (crawl_id, scorer)
);

-- The pages that some crawl finds on topic, as search.Analyzer.Terms gives them: FTS4's own stemmer
-- knows only ASCII. FTS4 reads the terms again to remove a page and to check itself. They are
-- stored, so that both stay right when the stemmer changes, and work in any SQLite tool.
CREATE TABLE searchable (
  page_id  INTEGER PRIMARY KEY,
  headline TEXT NOT NULL,
  text     TEXT NOT NULL
);

CREATE VIRTUAL TABLE search USING fts4(headline, text, content=searchable, tokenize=simple);
CREATE VIRTUAL TABLE search_vocabulary USING fts4aux(search);

-- Merges in small steps, so that no commit has to wait for a large one.
INSERT INTO search (search) VALUES ('automerge=8');

CREATE TABLE search_counts (
  pages   INTEGER NOT NULL,
  removed INTEGER NOT NULL -- since the index was last rewritten
);
INSERT INTO search_counts VALUES (0, 0);

CREATE TRIGGER search_add AFTER INSERT ON searchable BEGIN
  INSERT INTO search (docid, headline, text) VALUES (new.page_id, new.headline, new.text);
  UPDATE search_counts SET pages = pages + 1;
END;
CREATE TRIGGER search_remove BEFORE DELETE ON searchable BEGIN
  DELETE FROM search WHERE docid = old.page_id;
  UPDATE search_counts SET pages = pages - 1, removed = removed + 1;
END;

-- FTS4 only marks a page as removed. A rewrite whenever a sixth is dead gives
-- the space back, at a constant cost for each removal.
CREATE TRIGGER search_compact AFTER UPDATE OF removed ON search_counts WHEN new.removed * 5 > new.pages BEGIN
  INSERT INTO search (search) VALUES ('optimize');
  UPDATE search_counts SET removed = 0;
END;

-- Pages are indexed 128 at a time, which costs half as much, and before each search.
-- To delete a row here is to index its page. Furrow's connections register search_terms.
CREATE TABLE search_queue (page_id INTEGER NOT NULL);
CREATE TRIGGER search_queue_full AFTER INSERT ON search_queue WHEN (SELECT count(*) FROM search_queue) >= 128 BEGIN
  DELETE FROM search_queue;
END;
CREATE TRIGGER search_dequeue AFTER DELETE ON search_queue BEGIN
  INSERT INTO searchable SELECT id, search_terms(headline), search_terms(text) FROM pages
    WHERE id = old.page_id
      AND EXISTS (SELECT 1 FROM verdicts WHERE page_id = old.page_id AND relevant)
      AND NOT EXISTS (SELECT 1 FROM searchable WHERE page_id = old.page_id);
END;

CREATE TRIGGER search_new_verdict AFTER INSERT ON verdicts WHEN new.relevant BEGIN
  INSERT INTO search_queue VALUES (new.page_id);
END;
CREATE TRIGGER search_changed_verdict AFTER UPDATE OF page_id, relevant ON verdicts
WHEN new.page_id != old.page_id OR new.relevant != old.relevant BEGIN
  DELETE FROM searchable WHERE page_id = old.page_id AND NOT EXISTS (SELECT 1 FROM verdicts WHERE page_id = old.page_id AND relevant);
  INSERT INTO search_queue SELECT new.page_id WHERE new.relevant;
END;
CREATE TRIGGER search_deleted_verdict AFTER DELETE ON verdicts WHEN old.relevant BEGIN
  DELETE FROM searchable WHERE page_id = old.page_id AND NOT EXISTS (SELECT 1 FROM verdicts WHERE page_id = old.page_id AND relevant);
END;
CREATE TRIGGER search_deleted_page AFTER DELETE ON pages BEGIN
  DELETE FROM searchable WHERE page_id = old.id;
END;

CREATE TABLE layouts (
  url_id    INTEGER PRIMARY KEY,
  signature BLOB NOT NULL -- cluster.Layout
);
CREATE TRIGGER layout_deleted_url AFTER DELETE ON urls BEGIN
  DELETE FROM layouts WHERE url_id = old.id;
END
