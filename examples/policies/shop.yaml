# A shop whose support agent may refund orders.
#
# The host registers the check `eligible` and the update `quoteFee`. It also
# gives a digest key, since an IBAN is sensitive, and a store, since the budget
# runs for a day.
zone: shop

actions:
  find_order:
    kind: read
    default: allow
    resource: args.order_id
    args:
      order_id: {type: string, required: true}

  refund:
    kind: write
    default: allow # unless a guard or a rule objects
    resource: args.order_id
    args:
      order_id: {type: string, required: true}
      amount: {type: number, required: true}
    guards:
      - permission: {profiles: [support, lead]}
      # The customer types these. An agent that makes one up is refused.
      - form:
          iban: {type: text, required: true, sensitive: true}
          contact: {type: email, identifies: true}
      - require: args.amount > 0
        name: positive
        reason: A refund is more than nothing.
      - policy: daily-refunds
      - check: eligible
      - update: {fee: quoteFee}
      - approval: {role: lead}
        when: args.amount > 200
        reason: A lead approves refunds above 200.

reusable:
  daily-refunds:
    budget: {limit: 1000, amount: args.amount, per: principal.id, window: day}

policies:
  - id: refunds
    rules:
      - id: refund-cap
        statement: Refunds above 500 go through finance.
        rationale: Finance checks them against the bank's statement first.
        severity: hard_block
        derogation_allowed: true
        actions: [refund]
        when: args.amount > 500

# An action that names this playbook must also keep to its order.
playbooks:
  returns:
    tasks:
      - {id: find, action: find_order}
      - {id: pay, action: refund, reason: Find the order first.}
