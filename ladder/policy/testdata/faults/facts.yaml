zone: shop
facts:
  safe: {type: bool, ask: "Is it safe?", values: [yes]}
  Safe: {type: bool, ask: "Is it Safe?"}
  confidence: {type: int, ask: "How sure?"}
  owner:
    type: string
    about: string(facts.safe)
    evidence:
      - {value: args.owner, about: args.id, max_age: 1h}
      - {value: result.owner}
      - {from: get_order, value: result.owner, max_age: 1d}
      - {from: get_order, value: result.owner, max_age: 0s, when: facts.safe}
