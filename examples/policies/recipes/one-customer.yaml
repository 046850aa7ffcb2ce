zone: support
default: allow
facts:
  customer:
    type: string
    about: session
    keep: first
    evidence: [{from: find_user, value: result.user_id}]
policies:
  - id: customers
    rules:
      - id: one-customer
        statement: A conversation is about one customer, who is identified first.
        severity: hard_block
        actions: [get_profile, refund]
        when: args.user_id != facts.customer
