zone: shop
default: block
mode: enforce
ask: {behavior: pass_and_review, delivery: platform}

scope: {region: [eu, us], tenant: []}
targets:
  support: {members: [agent-7], roles: [support]}
let: {large: args.amount > 200}

facts:
  order: {type: map}
  ticket_approved:
    type: bool
    ask: Is the change ticket approved?
    about: args.ticket
    evidence:
      - {from: get_ticket, about: args.id, value: result.approved, max_age: 1h}
      - {value: args.approval.granted}

policies:
  - id: refunds
    fallback: ask
    declarations_decide: false
    ask_behavior: hold
    rules:
      - id: refund-cap
        statement: Refunds above 500 go through finance.
        rationale: Agreed with the auditors.
        severity: hard_block
        derogation_allowed: true
        adopted: 2026-03-01
        targets: [support]
        actions: [refund, "billing.*"]
        kinds: [write]
        rows:
          - {scope: {region: eu}, when: args.amount > 500}
          - scope: {region: [eu, us], tenant: café}
            when: >-
              facts.order.status == "shipped"
              && args.amount > params.ceiling / 2
      - id: no-secrets
        statement: Secrets are never written to the repository.
        severity: hard_block
        kinds: [write]
        assess: Could this text hold a secret?
      - {id: ticket, statement: Deploys need a ticket., severity: hard_block, actions: [deploy], when: "!facts.ticket_approved"}
      - {id: big, statement: Finance approves., severity: require_approval, role: finance, actions: [refund], when: large}

actions:
  refund:
    kind: write
    default: allow
    resource: args.order_id
    params: {ceiling: 500}
    args:
      order_id: {type: string, required: true}
      amount: {type: number, required: true}
      customer: {type: string, set_by: host}
    guards:
      - permission: {profiles: [lead, support]}
      - form: {iban: {type: text, required: true, sensitive: true}, contact: {type: email, identifies: true}}
      - {require: args.amount <= params.ceiling, name: cap, reason: That is more than I may refund.}
      - policy: daily-refunds
      - policy: fraud
      - check: eligible
      - update: {fee: quoteFee}
      - {approval: {role: lead}, when: large}
  "mail.*":
    guards: [{policy: injection}]

reusable:
  daily-refunds: {budget: {limit: 1000, amount: args.amount, per: principal.id, window: day, timezone: Europe/Paris}}
  fraud: {smart: fraudModel}
  injection: {smart: injectionModel, class: injection}

playbooks:
  returns:
    tasks:
      - {id: identify, action: find_customer}
      - {id: pay, action: refund, reason: Identify the customer first., guards: [{require: args.amount < 100}]}
