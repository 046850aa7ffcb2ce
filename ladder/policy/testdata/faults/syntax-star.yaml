zone: shop
actions:
  *.send: {}
