-- The fault behind state_detail, as a furrow.v1.Problem. NULL if there is none.
ALTER TABLE crawls ADD COLUMN state_problem BLOB
