DROP INDEX rungs_journal_seq;
-- A process of an earlier release gives no position, and so can add no entry.
ALTER TABLE rungs_journal ALTER COLUMN position SET NOT NULL;
CREATE INDEX rungs_journal_position ON rungs_journal (namespace, position);
CREATE INDEX rungs_journal_session ON rungs_journal (namespace, session, at, seq) WHERE session <> '';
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

-- rungs_commit applies a group of commits in order. It returns a letter for
-- each: a if it was applied, c for a conflict, and l if its caller's deadline
-- passed first. Values and records are ranges of data. See postgres.go.
CREATE FUNCTION rungs_commit(space text, commits jsonb, entries json, data bytea) RETURNS text LANGUAGE plpgsql
SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    unit     CONSTANT numeric := 1000000000000000000;
    most     CONSTANT numeric := 4000000000000000000 * unit;
    outcomes text := '';
    waited   bigint;
    c        jsonb;
    step     jsonb;
    name     text;
    held     bigint;
    total    numeric;
    totals   numeric[];
    size     bigint;
BEGIN
    -- What follows must see all that was committed while it waited for the lock.
    IF current_setting('transaction_isolation') <> 'read committed' THEN
        RAISE 'rungs_commit needs the isolation level read committed' USING ERRCODE = 'RG001';
    END IF;
    PERFORM pg_advisory_xact_lock('rungs_items'::regclass::oid::integer, hashtext(space));
    waited := extract(epoch FROM clock_timestamp() - statement_timestamp()) * 1000000;

    <<each_commit>>
    FOR n IN 0 .. jsonb_array_length(commits) - 1 LOOP
        c := commits -> n;
        IF waited > (c -> 'patience')::bigint THEN
            outcomes := outcomes || 'l';
            CONTINUE;
        END IF;

        FOR i IN 0 .. coalesce(jsonb_array_length(c -> 'expect'), 0) - 1 LOOP
            step := c -> 'expect' -> i;
            name := step ->> 'key';
            SELECT version INTO held FROM rungs_items WHERE namespace = space AND key = name;
            IF coalesce(held, 0) <> (step -> 'version')::bigint THEN
                outcomes := outcomes || 'c';
                CONTINUE each_commit;
            END IF;
        END LOOP;

        FOR i IN 0 .. coalesce(jsonb_array_length(c -> 'adds'), 0) - 1 LOOP
            step := c -> 'adds' -> i;
            name := step ->> 'key';
            SELECT whole * unit + frac, expires INTO total, held FROM rungs_items WHERE namespace = space AND key = name;
            IF total IS NULL OR held <= (c -> 'now')::bigint THEN
                total := 0;
            END IF;
            total := total + (step -> 'amount' -> 'whole')::numeric * unit + (step -> 'amount' -> 'frac')::numeric;
            totals[i] := least(greatest(total, 0), most);
            IF totals[i] > (step -> 'limit' -> 'whole')::numeric * unit + (step -> 'limit' -> 'frac')::numeric THEN
                outcomes := outcomes || 'c';
                CONTINUE each_commit;
            END IF;
        END LOOP;

        FOR i IN 0 .. coalesce(jsonb_array_length(c -> 'writes'), 0) - 1 LOOP
            step := c -> 'writes' -> i;
            name := step ->> 'key';
            IF step ? 'if_absent' THEN
                CONTINUE WHEN EXISTS (SELECT FROM rungs_items WHERE namespace = space AND key = name);
            END IF;
            IF step ? 'delete' THEN
                DELETE FROM rungs_items WHERE namespace = space AND key = name;
                CONTINUE;
            END IF;
            INSERT INTO rungs_items VALUES (space, name, (c -> 'version')::bigint, 0, 0, (step -> 'expires')::bigint,
                substr(data, (step -> 'start')::integer, (step -> 'length')::integer))
            ON CONFLICT (namespace, key) DO UPDATE
            SET version = excluded.version, whole = 0, frac = 0, expires = excluded.expires, value = excluded.value;
        END LOOP;

        FOR i IN 0 .. coalesce(jsonb_array_length(c -> 'adds'), 0) - 1 LOOP
            step := c -> 'adds' -> i;
            INSERT INTO rungs_items AS old VALUES (space, step ->> 'key', (c -> 'version')::bigint,
                div(totals[i], unit), mod(totals[i], unit), (step -> 'expires')::bigint, '')
            ON CONFLICT (namespace, key) DO UPDATE
            SET version = excluded.version, whole = excluded.whole, frac = excluded.frac,
                expires = greatest(old.expires, excluded.expires);
        END LOOP;
        outcomes := outcomes || 'a';
    END LOOP;

    SELECT position + 1 INTO size FROM rungs_leaves WHERE namespace = space ORDER BY position DESC LIMIT 1;
    WITH applied AS (
        SELECT *, coalesce(size, 0) + row_number() OVER () - 1 AS position
        FROM json_to_recordset(entries) AS (commit integer, at bigint, id text, kind text, principal text, session text,
            action text, verdict text, next text, rule text, flags text, resources text, start integer, length integer)
        WHERE substr(outcomes, commit, 1) = 'a'
    ), added AS (
        INSERT INTO rungs_journal (namespace, position, at, id, kind, principal, session, action, verdict, next, rule, flags, resources, sealed)
        SELECT space, position, at, id, kind, principal, session, action, verdict, next, rule, flags, resources, substr(data, start + 32, length)
        FROM applied
        RETURNING at, seq, flags, resources
    ), flagged AS (
        INSERT INTO rungs_flags SELECT space, json_array_elements_text(flags::json), at, seq FROM added WHERE flags <> '[]'
    ), touched AS (
        INSERT INTO rungs_resources SELECT space, json_array_elements_text(resources::json), at, seq FROM added WHERE resources <> '[]'
    )
    INSERT INTO rungs_leaves (namespace, position, at, digest) SELECT space, position, at, substr(data, start, 32) FROM applied;
    RETURN outcomes;
END
$$;
