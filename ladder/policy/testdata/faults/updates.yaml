zone: shop
ask: {behavior: hold}
facts:
  quoted:
    type: bool
    ask: Was it quoted?
    about: args.fee
    evidence:
      - {value: args.fee > 0}
      - {from: pay, value: result.ok, when: args.tax > 0}
actions:
  pay:
    resource: args.fee
    args:
      fee: {type: number, required: true}
      tax: {type: number, set_by: host}
    guards:
      - update: {fee: quote}
      - {permission: {profiles: [lead]}, when: args.fee > 1}
      - {form: {tax: {type: number}}, when: args.fee > 1}
      - {policy: fraud, when: args.fee > 1}
      - {check: eligible, when: args.stamp > 1}
      - {update: {total: sum}, when: size(args) > 1}
  "p*": {guards: [{update: {tax: taxOf}}]}
reusable:
  fraud: {smart: model}
playbooks:
  returns: {tasks: [{id: pay, action: pay, guards: [{update: {stamp: now}}]}]}
policies:
  - id: fees
    rules:
      - {id: fact, statement: S., severity: hard_block, actions: [pay], when: args.fee > 5 && !facts.quoted}
      - {id: meaning, statement: S., severity: hard_block, actions: ["*ost"], when: args.tax > 5, assess: "Is it fair?"}
