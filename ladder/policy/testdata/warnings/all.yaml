zone: shop
scope: {region: [eu, us]}
targets:
  nobody: {}
  spare: {members: [agent-*]}
let: {small: args.amount < 5, tiny: small && args.amount < 1, spare: "true"}
facts:
  spare: {type: bool}
  owner: {type: string, evidence: [{value: args.owner}]}
  mine: {type: bool, evidence: [{value: facts.owner == principal.id}]}
actions:
  refund:
    kind: wirte
    resource: args.order
    args: {amount: {type: number}, order: {type: string, volatile: true}}
    guards:
      - {policy: tips, when: "false"}
  ship: {kind: dispatch}
reusable:
  tips: {budget: {limit: 5, window: session, timezone: Europe/Paris}}
policies:
  - id: none
  - id: refunds
    rules:
      - {id: never, statement: S., severity: hard_block, when: false}
      - {id: kinds, statement: S., severity: allow, targets: [nobody], kinds: [delte, dispach, payment, ship], when: tiny && facts.mine}
      - {id: actions, statement: S., severity: allow, actions: [refnud, cancel, "pay, tip"]}
      - {id: idle, statement: S., severity: allow, derogation_allowed: true}
      - {id: ban, statement: S., severity: absolute_ban, fallback: ask}
