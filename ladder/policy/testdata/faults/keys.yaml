zone: shop
defualt: allow
Mode: monitor
colour: blue
zone: again
policies:
  - id: refunds
    confidence_threshold: 99
    rules:
      - id: cap
        statement: Capped.
        severty: hard_block
        wehn: args.amount > 1
        derogationAllowed: true
      - {id: comma, statement: Stop, and think., severity: allow}
      - {statement: No id., severity: allow}
      - {id: bare}
  - rules: []
facts:
  order: {}
  tier: {type: string, evidence: [{from: get_tier}]}
reusable:
  daily: {budget: }
playbooks:
  returns: {tasks: [{id: pay}]}
  none: {}
actions:
  "a[0].b": {args: {"x]": {}}}
  "": {}
