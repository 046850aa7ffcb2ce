zone: shopping
default: allow
facts:
  shown:
    type: list
    about: session
    keep: all
    evidence: [{from: search, value: "result.items.map(item, item.id)", max_age: 1h}]
policies:
  - id: buying
    rules:
      - id: shown-first
        statement: Buy only what a search has shown in the last hour.
        severity: hard_block
        actions: [buy]
        when: "!(args.id in facts.shown)"
