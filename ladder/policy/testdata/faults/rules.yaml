zone: shop
scope: {region: [eu, us], tenant: []}
targets: {support: {roles: [support], members: ["*"]}}
facts: {safe: {type: bool, ask: "Is it safe?"}}
policies:
  - id: refunds
    rules:
      - {id: a, statement: S., severity: hard_block, targets: [suport, nobody]}
      - {id: b, statement: S., severity: hard_block, scope: {region: [EU, mars], regoin: eu}}
      - {id: c, statement: S., severity: hard_block, kinds: [Delete, "*"], scope: {tenant: "*"}}
      - {id: ban, statement: S., severity: absolute_ban, derogation_allowed: true}
      - {id: both, statement: S., severity: hard_block, when: "true", rows: [{scope: {region: eu}}]}
      - {id: trusting, statement: S., severity: allow, when: facts.safe}
      - {id: whole, statement: S., severity: allow, when: size(facts) > 0}
      - {id: noting, statement: S., severity: informative, assess: "Is it rude?"}
  - id: refunds
    rules:
      - {id: a, statement: S., severity: allow}
      - {id: rude, statement: S., severity: hard_block, assess: "Is it rude?"}
      - {id: unsafe, statement: S., severity: hard_block, when: "!facts.safe"}
