-- Between this script and postgres-2-end.sql, the new columns and tables are
-- filled in for the entries that the journal already has.
ALTER TABLE rungs_journal
    ADD COLUMN position  bigint,
    ADD COLUMN session   text COLLATE "C" NOT NULL DEFAULT '',
    ADD COLUMN resources text COLLATE "C" NOT NULL DEFAULT '[]';
CREATE INDEX rungs_journal_seq ON rungs_journal (seq);

-- The leaves of each namespace's Merkle tree. They outlast their entries.
CREATE TABLE rungs_leaves (
    position  bigint NOT NULL,
    at        bigint NOT NULL,
    namespace text COLLATE "C" NOT NULL,
    digest    bytea NOT NULL,
    PRIMARY KEY (namespace, position)
);

-- The index of the JSON list in rungs_journal.resources.
CREATE TABLE rungs_resources (
    namespace text COLLATE "C" NOT NULL,
    resource  text COLLATE "C" NOT NULL,
    at        bigint NOT NULL,
    seq       bigint NOT NULL,
    PRIMARY KEY (namespace, resource, at, seq)
);

-- How far commits may sweep, given that a clock can jump.
CREATE TABLE rungs_horizons (
    namespace text COLLATE "C" PRIMARY KEY,
    believed  bigint NOT NULL,
    doubted   bigint NOT NULL,
    changes   bigint NOT NULL
);
