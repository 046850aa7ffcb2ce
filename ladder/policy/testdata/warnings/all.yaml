zone: shop
scope: {region: [eu, us]}
targets:
  nobody: {}
  spare: {members: [agent-*]}
let: {small: args.amount < 5, tiny: small && args.amount < 1, spare: "true"}
facts:
  tier: {type: string, values: [basic, gold]}
  spare: {type: bool}
  owner: {type: string, evidence: [{value: args.owner}]}
  mine: {type: bool, evidence: [{value: facts.owner == principal.id}]}
actions:
  refund:
    kind: wirte
    args: {amount: {type: number}, method: {type: string, values: [card, cash]}}
    guards:
      - {policy: tips, when: "false"}
      - require: args.method != 'cheque'
  ship: {kind: dispatch}
reusable:
  spare: {require: "true"}
  tips: {budget: {limit: 5, window: session, timezone: Europe/Paris}}
policies:
  - id: none
  - id: refunds
    rules:
      - {id: never, statement: S., severity: hard_block, targets: [nobody], when: false}
      - {id: values, statement: S., severity: hard_block, when: 'facts.tier in ["gold", "silver"]'}
      - {id: kinds, statement: S., severity: hard_block, kinds: [delte, dispach, payment], when: tiny && facts.mine}
      - {id: actions, statement: S., severity: hard_block, actions: [refnud, cancel, "pay, tip"]}
      - {id: idle, statement: S., severity: allow, role: lead, derogation_allowed: true}
      - {id: ban, statement: S., severity: absolute_ban, fallback: ask}
