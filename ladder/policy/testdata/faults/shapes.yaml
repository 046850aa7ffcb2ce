zone: [shop]
scope: {region: eu}
targets: [support]
policies:
  - id: refunds
    declarations_decide: maybe
    rules:
      - id: a
        statement: {text: S.}
        severity: hard_block
        actions: refund
        targets: [support]
        when: [args.a, args.b]
      - just text
actions:
  pay:
    params: {zip: 01234, most: .inf, nothing: }
    guards:
      - update: quoteFee
      - permission: lead
      - {[a]: b, check: eligible}
      - {<<: text, check: eligible}
