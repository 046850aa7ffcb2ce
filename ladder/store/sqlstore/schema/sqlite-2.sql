-- Between this script and sqlite-2-end.sql, the new columns and tables are
-- filled in for the entries that the journal already has.
ALTER TABLE rungs_journal ADD COLUMN position INTEGER;
ALTER TABLE rungs_journal ADD COLUMN session TEXT NOT NULL DEFAULT '';
ALTER TABLE rungs_journal ADD COLUMN resources TEXT NOT NULL DEFAULT '[]';

-- The leaves of each namespace's Merkle tree. They outlast their entries.
CREATE TABLE rungs_leaves (
    namespace TEXT NOT NULL,
    position  INTEGER NOT NULL,
    at        INTEGER NOT NULL,
    digest    BLOB NOT NULL,
    PRIMARY KEY (namespace, position)
) WITHOUT ROWID;

-- The index of the JSON list in rungs_journal.resources.
CREATE TABLE rungs_resources (
    namespace TEXT NOT NULL,
    resource  TEXT NOT NULL,
    at        INTEGER NOT NULL,
    seq       INTEGER NOT NULL,
    PRIMARY KEY (namespace, resource, at, seq)
) WITHOUT ROWID;

-- How far commits may sweep, given that a clock can jump.
CREATE TABLE rungs_horizons (
    namespace TEXT PRIMARY KEY,
    believed  INTEGER NOT NULL,
    doubted   INTEGER NOT NULL,
    changes   INTEGER NOT NULL
) WITHOUT ROWID;
