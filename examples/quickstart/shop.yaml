zone: shop
policies:
  - id: refunds
    rules:
      - {id: refunds, statement: Support may refund., severity: allow, actions: [refund]}
      - {id: large, statement: A lead approves refunds above 200., severity: require_approval, role: lead, actions: [refund], when: args.amount > 200}
      - {id: cap, statement: Refunds above 500 go through finance., severity: hard_block, actions: [refund], when: args.amount > 500}
