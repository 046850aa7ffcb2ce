zone: shop
policies:
  - id: p
    rules:
      - {id: r, actions: [a, b}
