DROP INDEX rungs_journal_seq;
-- A process of an earlier release gives no position, and so can add no entry.
ALTER TABLE rungs_journal ALTER COLUMN position SET NOT NULL;
CREATE INDEX rungs_journal_position ON rungs_journal (namespace, position);
CREATE INDEX rungs_journal_session ON rungs_journal (namespace, session, at, seq) WHERE session <> '';
-- Indexes are most of what an entry costs. No query asks for the empty rule,
-- and decisions are common enough to be found by their time.
DROP INDEX rungs_journal_kind, rungs_journal_rule;
CREATE INDEX rungs_journal_kind ON rungs_journal (namespace, kind, at, seq) WHERE kind <> 'decision';
CREATE INDEX rungs_journal_rule ON rungs_journal (namespace, rule, at, seq) WHERE rule <> '';
INSERT INTO rungs_resources
SELECT namespace, json_array_elements_text(resources::json), at, seq FROM rungs_journal WHERE resources <> '[]';

DROP TRIGGER rungs_journal_added ON rungs_journal;
DROP TRIGGER rungs_journal_removed ON rungs_journal;
DROP FUNCTION rungs_index_flags();

-- These functions keep their plans, so enable_seqscan stops one that was made
-- for an empty table from reading the whole of a full one.
CREATE FUNCTION rungs_unindex() RETURNS trigger LANGUAGE plpgsql
SET enable_seqscan = off AS $$
DECLARE
    one text;
BEGIN
    FOR one IN SELECT json_array_elements_text(old.flags::json) LOOP
        DELETE FROM rungs_flags WHERE namespace = old.namespace AND flag = one AND at = old.at AND seq = old.seq;
    END LOOP;
    FOR one IN SELECT json_array_elements_text(old.resources::json) LOOP
        DELETE FROM rungs_resources WHERE namespace = old.namespace AND resource = one AND at = old.at AND seq = old.seq;
    END LOOP;
    RETURN NULL;
END
$$;

CREATE TRIGGER rungs_journal_removed AFTER DELETE ON rungs_journal
FOR EACH ROW WHEN (old.flags <> '[]' OR old.resources <> '[]') EXECUTE FUNCTION rungs_unindex();

-- The LIMIT forces a lookup for each key. Given a list, the planner reads a
-- whole namespace that it takes to be small.
CREATE FUNCTION rungs_get(space text, keys json) RETURNS SETOF rungs_items LANGUAGE plpgsql STABLE
SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN QUERY SELECT item.* FROM json_array_elements_text(keys) AS wanted (name),
        LATERAL (SELECT * FROM rungs_items WHERE namespace = space AND key = name LIMIT 1) AS item;
END
$$;

-- rungs_commit applies a group of commits in order, to a copy of their keys
-- that it reads and writes once. It returns a letter for each commit: a if it
-- was applied, c for a conflict, and l if its caller's deadline passed first.
-- A step names its key by its place in keys, and values and records are ranges
-- of data. Each line of entries has fields between tabs. See request.go.
CREATE FUNCTION rungs_commit(space text, keys json, commits jsonb, entries text, data bytea) RETURNS text LANGUAGE plpgsql
SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    unit     CONSTANT numeric := 1000000000000000000;
    most     CONSTANT numeric := 4000000000000000000 * unit;
    outcomes text := '';
    waited   bigint;
    size     bigint;
    c        jsonb;
    step     jsonb;
    k        integer;
    sums     numeric[];
    -- The copy. A key is absent if its version is 0, and changed if it has a start.
    names    text[];
    versions bigint[];
    totals   numeric[];
    ends     bigint[];
    starts   integer[];
    lengths  integer[];
BEGIN
    -- What follows must see all that was committed while it waited for the lock.
    IF current_setting('transaction_isolation') <> 'read committed' THEN
        RAISE 'rungs_commit needs the isolation level read committed' USING ERRCODE = 'RG001';
    END IF;
    PERFORM pg_advisory_xact_lock('rungs_items'::regclass::oid::integer, hashtext(space));
    waited := extract(epoch FROM clock_timestamp() - statement_timestamp()) * 1000000;

    IF keys::text <> '[]' THEN
        SELECT array_agg(name), array_agg(coalesce(version, 0)), array_agg(whole * unit + frac), array_agg(expires)
        INTO names, versions, totals, ends
        FROM json_array_elements_text(keys) AS wanted (name)
            LEFT JOIN LATERAL (SELECT * FROM rungs_items WHERE namespace = space AND key = name LIMIT 1) AS item ON true;
        starts := array_fill(NULL::integer, ARRAY[cardinality(names)]);
        lengths := starts;
    END IF;

    <<each_commit>>
    FOR n IN 0 .. jsonb_array_length(commits) - 1 LOOP
        c := commits -> n;
        IF waited > (c -> 'patience')::bigint THEN
            outcomes := outcomes || 'l';
            CONTINUE;
        END IF;

        FOR i IN 0 .. coalesce(jsonb_array_length(c -> 'expect'), 0) - 1 LOOP
            step := c -> 'expect' -> i;
            IF versions[(step -> 'key')::integer] <> (step -> 'version')::bigint THEN
                outcomes := outcomes || 'c';
                CONTINUE each_commit;
            END IF;
        END LOOP;

        FOR i IN 0 .. coalesce(jsonb_array_length(c -> 'adds'), 0) - 1 LOOP
            step := c -> 'adds' -> i;
            k := (step -> 'key')::integer;
            sums[i] := least(most, greatest(0, (step -> 'amount')::numeric +
                CASE WHEN versions[k] = 0 OR ends[k] <= (c -> 'now')::bigint THEN 0 ELSE totals[k] END));
            IF sums[i] > (step -> 'limit')::numeric THEN
                outcomes := outcomes || 'c';
                CONTINUE each_commit;
            END IF;
        END LOOP;

        FOR i IN 0 .. coalesce(jsonb_array_length(c -> 'writes'), 0) - 1 LOOP
            step := c -> 'writes' -> i;
            k := (step -> 'key')::integer;
            CONTINUE WHEN versions[k] <> 0 AND step ? 'if_absent';
            versions[k] := (step -> 'version')::bigint;
            totals[k] := 0;
            ends[k] := (step -> 'expires')::bigint;
            starts[k] := (step -> 'start')::integer;
            lengths[k] := (step -> 'length')::integer;
        END LOOP;

        FOR i IN 0 .. coalesce(jsonb_array_length(c -> 'adds'), 0) - 1 LOOP
            step := c -> 'adds' -> i;
            k := (step -> 'key')::integer;
            versions[k] := (step -> 'version')::bigint;
            totals[k] := sums[i];
            ends[k] := greatest(ends[k], (step -> 'expires')::bigint);
            starts[k] := 1;
            lengths[k] := 0;
        END LOOP;
        outcomes := outcomes || 'a';
    END LOOP;

    IF cardinality(array_remove(starts, NULL)) > 0 THEN
        INSERT INTO rungs_items
        SELECT space, name, version, div(total, unit), mod(total, unit), expires, substr(data, start, length)
        FROM unnest(names, versions, totals, ends, starts, lengths) AS item (name, version, total, expires, start, length)
        WHERE start IS NOT NULL AND version <> 0
        ON CONFLICT (namespace, key) DO UPDATE SET version = excluded.version,
            whole = excluded.whole, frac = excluded.frac, expires = excluded.expires, value = excluded.value;
        FOREACH k IN ARRAY array_positions(versions, 0::bigint) LOOP
            CONTINUE WHEN starts[k] IS NULL;
            DELETE FROM rungs_items WHERE namespace = space AND key = names[k];
        END LOOP;
    END IF;

    SELECT position + 1 INTO size FROM rungs_leaves WHERE namespace = space ORDER BY position DESC LIMIT 1;
    size := coalesce(size, 0);
    WITH applied AS (
        SELECT size + row_number() OVER () - 1 AS position, field[2]::bigint AS at, field[3]::integer AS start, field
        FROM (SELECT string_to_array(unnest(string_to_array(entries, chr(10))), chr(9)) AS field) AS line
        WHERE substr(outcomes, field[1]::integer, 1) = 'a'
    ), logged AS (
        INSERT INTO rungs_leaves (namespace, position, at, digest) SELECT space, position, at, substr(data, start, 32) FROM applied
    )
    INSERT INTO rungs_journal (namespace, position, at, sealed, id, kind, principal, session, action, verdict, next, rule, flags, resources)
    SELECT space, position, at, substr(data, start + 32, field[4]::integer),
        field[5], field[6], field[7], field[8], field[9], field[10], field[11], field[12], field[13], field[14]
    FROM applied;

    IF strpos(entries, chr(9) || '["') > 0 THEN
        WITH added AS (
            SELECT at, seq, flags, resources FROM rungs_journal WHERE namespace = space AND position >= size ORDER BY position
        ), flagged AS (
            INSERT INTO rungs_flags SELECT space, json_array_elements_text(flags::json), at, seq FROM added WHERE flags <> '[]'
        )
        INSERT INTO rungs_resources SELECT space, json_array_elements_text(resources::json), at, seq FROM added WHERE resources <> '[]';
    END IF;
    RETURN outcomes;
END
$$;
