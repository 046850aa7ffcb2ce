zone: shop
default: allow
actions:
  refund:
    args: {order: {type: string, required: true}}
    guards: [{policy: once-an-order}]
reusable:
  once-an-order:
    budget: {limit: 1, per: args.order, window: forever}
    reason: An order is refunded only once.
