zone: shop
default: allow
ask: {behavior: hold}
facts:
  ticket_approved:
    type: bool
    ask: Is the change ticket approved?
    about: args.ticket
    evidence: [{from: get_ticket, about: args.id, value: result.approved}]
policies:
  - id: changes
    rules:
      - {id: ticket, statement: Deploys need an approved ticket., severity: hard_block, actions: [deploy], when: "!facts.ticket_approved"}
      - {id: no-secrets, statement: Notes hold no secrets., severity: hard_block, actions: [write_note], assess: "Could this hold a secret?"}
      - {id: no-exports, statement: Data stays here., severity: hard_block, derogation_allowed: true, actions: [export]}
actions:
  refund: {guards: [{policy: refunds}]}
  close_account: {guards: [{approval: {role: lead}}]}
reusable:
  refunds: {budget: {limit: 100, amount: args.amount, per: principal.id, window: day}}
playbooks:
  returns:
    tasks:
      - {id: identify, action: find_customer}
      - {id: label, action: print_label}
