-- An import is known by a column of its own, and no longer by the text of its status.
ALTER TABLE crawls ADD COLUMN importing INTEGER NOT NULL DEFAULT 0;
UPDATE crawls SET importing = 1 WHERE state_detail = 'importing';

-- Learning takes back no article, so it need not remember which verdicts it has reversed.
DROP TRIGGER settled_deleted_verdict;
DROP TABLE settled_verdicts;
