CREATE INDEX rungs_journal_position ON rungs_journal (namespace, position) WHERE filed;
CREATE INDEX rungs_journal_session ON rungs_journal (namespace, session, at) WHERE filed AND session <> '';
-- No query asks for the empty rule, and decisions are common enough to be found by their time.
DROP INDEX rungs_journal_kind;
DROP INDEX rungs_journal_rule;
CREATE INDEX rungs_journal_kind ON rungs_journal (namespace, kind, at) WHERE filed AND kind <> 'decision';
CREATE INDEX rungs_journal_rule ON rungs_journal (namespace, rule, at) WHERE filed AND rule <> '';
INSERT INTO rungs_resources
SELECT namespace, resource.value, at, seq FROM rungs_journal, json_each(resources) AS resource WHERE filed;

-- Entries are now filed by the commit that fills a batch. See sqlite.go.
DROP TRIGGER rungs_journal_added;
CREATE TRIGGER rungs_journal_added BEFORE INSERT ON rungs_journal WHEN new.position IS NULL
BEGIN
    SELECT RAISE(ABORT, 'the tables are from a newer release of rungs');
END;

CREATE TRIGGER rungs_journal_resources_removed AFTER DELETE ON rungs_journal WHEN old.resources <> '[]'
BEGIN
    DELETE FROM rungs_resources
    WHERE namespace = old.namespace AND resource IN (SELECT value FROM json_each(old.resources))
        AND at = old.at AND seq = old.seq;
END;
