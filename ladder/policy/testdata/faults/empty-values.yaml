zone: shop
scope: {region: [eu, ""], tenant: }
let: {large: ""}
facts:
  tier: {type: string, values: [], ask: ""}
policies:
  - id: refunds
    rules:
      - id: a
        statement: S.
        severity: hard_block
        when:
        assess: " "
        actions: []
        targets: []
        kinds:
      - {id: b, statement: S., severity: allow, when: ""}
      - {id: c, statement: S., severity: allow, rows: []}
      - {id: d, statement: S., severity: allow, rows: [{}, {when: null}]}
      - {id: e, statement: S., severity: allow, scope: {region: []}}
      - {id: f, statement: S., severity: allow, scope: {region: }}
      - {id: g, statement: S., severity: allow, scope: {}, actions: [""]}
      - {id: h, statement: S., severity: require_approval, role: ""}
actions:
  pay:
    guards:
      - require:
      - form: {}
      - update: {}
      - update: {fee: ""}
      - permission: {profiles: []}
      - {approval: , when: }
playbooks:
  returns:
    tasks:
      - {id: identify, action: find}
      - id: pay
        action: pay
        after:
