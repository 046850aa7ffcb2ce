zone: shop
let:
  pick: args.a ? 1 : 2
