-- Times are microseconds since 1970. A counter is whole + frac / 10^18.
CREATE TABLE rungs_items (
    namespace text COLLATE "C" NOT NULL,
    key       text COLLATE "C" NOT NULL,
    version   bigint NOT NULL,
    whole     bigint NOT NULL,
    frac      bigint NOT NULL,
    expires   bigint,
    value     bytea NOT NULL,
    PRIMARY KEY (namespace, key)
);
CREATE INDEX rungs_items_expires ON rungs_items (namespace, expires) WHERE expires IS NOT NULL;

CREATE TABLE rungs_journal (
    seq       bigint GENERATED ALWAYS AS IDENTITY,
    at        bigint NOT NULL,
    namespace text COLLATE "C" NOT NULL,
    id        text COLLATE "C" NOT NULL,
    kind      text COLLATE "C" NOT NULL,
    principal text COLLATE "C" NOT NULL,
    action    text COLLATE "C" NOT NULL,
    verdict   text COLLATE "C" NOT NULL,
    next      text COLLATE "C" NOT NULL,
    rule      text COLLATE "C" NOT NULL,
    flags     text COLLATE "C" NOT NULL,
    sealed    bytea NOT NULL,
    PRIMARY KEY (namespace, at, seq)
);
CREATE INDEX rungs_journal_id ON rungs_journal (namespace, id, at, seq);
CREATE INDEX rungs_journal_kind ON rungs_journal (namespace, kind, at, seq);
CREATE INDEX rungs_journal_principal ON rungs_journal (namespace, principal, at, seq);
CREATE INDEX rungs_journal_action ON rungs_journal (namespace, action, at, seq);
CREATE INDEX rungs_journal_verdict ON rungs_journal (namespace, verdict, at, seq);
CREATE INDEX rungs_journal_rule ON rungs_journal (namespace, rule, at, seq);

-- The index of the JSON list in rungs_journal.flags.
CREATE TABLE rungs_flags (
    namespace text COLLATE "C" NOT NULL,
    flag      text COLLATE "C" NOT NULL,
    at        bigint NOT NULL,
    seq       bigint NOT NULL,
    PRIMARY KEY (namespace, flag, at, seq)
);

CREATE FUNCTION rungs_index_flags() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    one text;
BEGIN
    IF TG_OP = 'INSERT' THEN
        INSERT INTO rungs_flags
        SELECT new.namespace, json_array_elements_text(new.flags::json), new.at, new.seq;
    ELSE
        FOR one IN SELECT json_array_elements_text(old.flags::json) LOOP
            DELETE FROM rungs_flags WHERE namespace = old.namespace AND flag = one AND at = old.at AND seq = old.seq;
        END LOOP;
    END IF;
    RETURN NULL;
END
$$;

CREATE TRIGGER rungs_journal_added AFTER INSERT ON rungs_journal
FOR EACH ROW WHEN (new.flags <> '[]') EXECUTE FUNCTION rungs_index_flags();

CREATE TRIGGER rungs_journal_removed AFTER DELETE ON rungs_journal
FOR EACH ROW WHEN (old.flags <> '[]') EXECUTE FUNCTION rungs_index_flags();
