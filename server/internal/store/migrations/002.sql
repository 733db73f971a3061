-- Where a redirect leads. Format 1 had it only in the detail, as "to URL".
ALTER TABLE urls ADD COLUMN redirects_to TEXT NOT NULL DEFAULT '';
UPDATE urls SET redirects_to = substr(detail, 4) WHERE reason = 9 AND detail LIKE 'to %'
