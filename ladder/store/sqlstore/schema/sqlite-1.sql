-- Times are microseconds since 1970. A counter is whole + frac / 10^18.
CREATE TABLE rungs_items (
    namespace TEXT NOT NULL,
    key       TEXT NOT NULL,
    version   INTEGER NOT NULL,
    whole     INTEGER NOT NULL,
    frac      INTEGER NOT NULL,
    expires   INTEGER,
    value     BLOB NOT NULL,
    PRIMARY KEY (namespace, key)
);
CREATE INDEX rungs_items_expires ON rungs_items (namespace, expires) WHERE expires IS NOT NULL;

-- A commit writes every page that it touches, and each index is another page.
-- So an entry is filed in them later, with up to 127 others, and a query
-- reads the last 128 rows as well as an index.
CREATE TABLE rungs_journal (
    seq       INTEGER PRIMARY KEY,
    filed     INTEGER NOT NULL DEFAULT 0,
    namespace TEXT NOT NULL,
    at        INTEGER NOT NULL,
    id        TEXT NOT NULL,
    kind      TEXT NOT NULL,
    principal TEXT NOT NULL,
    action    TEXT NOT NULL,
    verdict   TEXT NOT NULL,
    next      TEXT NOT NULL,
    rule      TEXT NOT NULL,
    flags     TEXT NOT NULL,
    sealed    BLOB NOT NULL
);
CREATE INDEX rungs_journal_at ON rungs_journal (namespace, at) WHERE filed;
CREATE INDEX rungs_journal_id ON rungs_journal (namespace, id) WHERE filed;
CREATE INDEX rungs_journal_kind ON rungs_journal (namespace, kind, at) WHERE filed;
CREATE INDEX rungs_journal_principal ON rungs_journal (namespace, principal, at) WHERE filed;
CREATE INDEX rungs_journal_action ON rungs_journal (namespace, action, at) WHERE filed;
CREATE INDEX rungs_journal_verdict ON rungs_journal (namespace, verdict, at) WHERE filed;
CREATE INDEX rungs_journal_rule ON rungs_journal (namespace, rule, at) WHERE filed;

-- The index of the JSON list in rungs_journal.flags.
CREATE TABLE rungs_flags (
    namespace TEXT NOT NULL,
    flag      TEXT NOT NULL,
    at        INTEGER NOT NULL,
    seq       INTEGER NOT NULL,
    PRIMARY KEY (namespace, flag, at, seq)
) WITHOUT ROWID;

CREATE TRIGGER rungs_journal_added AFTER INSERT ON rungs_journal WHEN new.seq % 128 = 0
BEGIN
    INSERT INTO rungs_flags
    SELECT namespace, flag.value, at, seq FROM rungs_journal, json_each(flags) AS flag
    WHERE seq > new.seq - 128 AND NOT filed;
    UPDATE rungs_journal SET filed = 1 WHERE seq > new.seq - 128 AND NOT filed;
END;

CREATE TRIGGER rungs_journal_removed AFTER DELETE ON rungs_journal WHEN old.flags <> '[]'
BEGIN
    DELETE FROM rungs_flags
    WHERE namespace = old.namespace AND flag IN (SELECT value FROM json_each(old.flags))
        AND at = old.at AND seq = old.seq;
END;
