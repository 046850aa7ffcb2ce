zone: shop
facts: {ok: {type: bool}}
policies:
  - id: negations
    rules:
      - id: joined
        statement: S.
        severity: hard_block
        when: !facts.ok
      - id: spaced
        statement: S.
        severity: hard_block
        when: ! facts.ok
      - id: anchored
        statement: S.
        severity: hard_block
        when: &not-ok ! facts.ok
      - id: doubled
        statement: S.
        severity: hard_block
        when: !!facts.ok
      - id: longer
        statement: S.
        severity: hard_block
        when: !(facts.ok) true
      - id: commented
        statement: S.
        severity: hard_block
        when: &unsure # for later
          ! facts.ok
