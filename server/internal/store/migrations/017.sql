-- The story of each article that has been on topic. It is filled from the stream.
CREATE TABLE reports (
  id       INTEGER PRIMARY KEY, -- verdicts.id
  seq      INTEGER NOT NULL,    -- of its first event
  at       INTEGER NOT NULL,    -- when it was published, or else fetched
  seen_at  INTEGER NOT NULL,
  story    INTEGER NOT NULL,    -- the id of the story's first article, which may be gone
  wording  INTEGER NOT NULL,    -- the same for a story's copies of one text
  state    INTEGER NOT NULL,    -- 0: waits to be grouped; 1: an original; 2: a copy, or retracted
  language TEXT    NOT NULL DEFAULT '',
  terms    BLOB                 -- as package story writes them
);
CREATE INDEX reports_story ON reports (story, seq);
CREATE INDEX reports_time ON reports (state, at);

-- The position of the stream up to which every article has a report.
CREATE TABLE reported (seq INTEGER NOT NULL);
INSERT INTO reported VALUES (0);

CREATE TRIGGER reports_deleted_verdict AFTER DELETE ON verdicts BEGIN
  DELETE FROM reports WHERE id = old.id;
END;
