zone: shop
facts: {safe: {type: bool, ask: "Is it safe?"}}
actions:
  look:
    kind: read
    guards: [{check: eligible}, {update: {fee: quote}}, {approval: {role: lead}}]
  pay:
    args:
      to: {type: email, identifies: true, values: [nobody]}
      count: {type: int, values: [1, 1.5, "2"]}
    guards:
      - {name: nothing, when: "true"}
      - {check: eligible, require: "true"}
      - policy: dialy
      - require: facts.safe
      - {check: eligible, when: facts.safe}
      - form: {iban: {type: string, set_by: agent, values: [7]}}
  "mail.*": {kind: write, args: {to: {type: email}}}
reusable:
  none: {}
  two: {require: "true", smart: model}
  classy: {require: "true", class: injection}
  slip: {smart: model, class: injecton}
  daily: {budget: {limit: -1, window: day, timezone: Europe/Pariss, amount: "facts.safe ? 1 : 2"}}
  local: {budget: {limit: 1e18, window: day, timezone: Local}}
  words: {budget: {limit: "1,000", window: day}}
playbooks:
  returns:
    tasks:
      - {id: look, action: look, guards: [{approval: {}}]}
      - {id: look, action: "pay.*", after: [loko]}
  loop:
    tasks:
      - {id: hen, action: a, after: [egg]}
      - {id: egg, action: b}
      - {id: self, action: c, after: [self]}
