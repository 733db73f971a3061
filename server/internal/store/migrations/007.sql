-- The coordinator's settings that the crawl last ran with and must not silently lose, as a JSON object.
ALTER TABLE crawls ADD COLUMN operator_settings TEXT NOT NULL DEFAULT '{}'
