zone: shop
default: deny
mode: disabled
ask: {behavior: Hold, delivery: both}
facts:
  tier: {type: strnig}
policies:
  - id: refunds
    fallback: allow
    rules:
      - {id: a, statement: S., severity: hard_blok}
      - {id: b, statement: S., severity: HARD-BLOCK, adopted: 01/03/2026}
      - {id: c, statement: S., severity: allow, adopted: 2026-02-30}
      - {id: d, statement: S., severity: allow, adopted: 2026-03-01T09:00:00Z}
actions:
  pay:
    args: {to: {type: string, set_by: user}}
    guards: [{require: "true", effect: deny}]
reusable:
  weekly: {budget: {limit: 1, window: weekly}}
