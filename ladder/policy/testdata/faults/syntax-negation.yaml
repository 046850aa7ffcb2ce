zone: shop
let:
  off: !has(args.on) && args.n > 1
