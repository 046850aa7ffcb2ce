zone: shop
scope: {region: [eu, us]}
let:
  hen: egg
  egg: hen
  broken: args.amount >
  lost: facts.nowhere
  large: args.amount > 100
  idle: facts.ordr.paid
facts:
  order: {type: map}
actions:
  refund:
    params: {ceiling: 500}
    args: {amount: {type: number}}
    guards:
      - require: args.amount <= params.cieling
      - policy: small
  tip: {args: {percent: {type: int}}}
reusable:
  small: {require: args.amont < 5}
policies:
  - id: refunds
    rules:
      - {id: text, statement: S., severity: hard_block, when: "'wire_money'"}
      - {id: syntax, statement: S., severity: hard_block, when: args.amount > > 1}
      - {id: fact, statement: 注文の上限。, severity: hard_block, when: 'args.x == "it''s" && facts.ordre.total > 1'}
      - {id: scope, statement: S., severity: hard_block, when: scope.regoin == "eu"}
      - {id: param, statement: S., severity: hard_block, actions: [tip], when: params.ceiling > 1}
      - {id: through-let, statement: S., severity: hard_block, when: lost}
      - {id: large-tip, statement: S., severity: hard_block, actions: [tip], when: large}
      - {id: result, statement: S., severity: hard_block, when: result.ok}
      - id: argument
        statement: S.
        severity: hard_block
        actions: [refund, tip]
        when: | # either action's arguments will do
          args.percent > 20 ||
            args.amuont > 100
