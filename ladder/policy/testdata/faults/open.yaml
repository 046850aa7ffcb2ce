# Each slip here would let something run that its author meant to stop.
zone: shop
scope: {team: []}
targets:
  interns: {}
  bots: {members: [agent-*]}
let: {deletes: kind == "Delete"}
facts:
  tier: {type: string, values: [basic, gold]}
actions:
  send_mail: {guards: [{approval: {}}]}
  Edit|Write: {guards: [{approval: {}}]}
  "get_*": {closed: true, guards: [{approval: {}}]}
  get_secret: {kind: read}
  purge: {kind: delet}
  Purge: {}
  refund:
    args:
      method: {type: string, values: [card, cash]}
      to: {type: email}
      force: {type: bool}
    guards:
      - require: args.method != 'Cash'
      - require: '!args.to.endsWith("@Rival.example")'
      - require: effects.all(e, e.kind != "WRITE")
      - form: {Force: {type: bool}}
reusable:
  daily: {budget: {limit: 5, window: day}}
policies:
  - id: p
    rules:
      - {id: admins, statement: S., severity: allow, role: admin, actions: [send_email, drop_table]}
      - {id: known, statement: S., severity: hard_block, role: lead, when: args.amount > 5}
      - {id: groups, statement: S., severity: hard_block, targets: [interns, bots], scope: {team: ops-*}}
      - {id: values, statement: S., severity: hard_block, when: '"Gold" == facts.tier'}
      - {id: kinds, statement: S., severity: hard_block, kinds: [wirte, delete, "net*"]}
      - {id: let, statement: S., severity: hard_block, when: deletes}
      - {id: names, statement: S., severity: require_approval, actions: [refnud, dropTable, "Bash(rm:*)", "mcp__.*"]}
