zone: shop
policies: &all
  - {id: p, rules: *all}
