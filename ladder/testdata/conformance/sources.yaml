# Facts that the host fetches when a condition reads them.
action: {session: s1, principal: {id: agent}, name: refund, args: {id: a}}
policy:
  zone: shop
  default: allow
  facts: {order: {type: map}, products: {type: map}}
  policies:
    - id: p
      rules: &rules
        - {id: fraud, statement: Not on a fraud hold., severity: hard_block, actions: [refund], when: has(facts.order.fraud_hold)}
        - {id: large, statement: A lead approves., severity: require_approval, actions: [refund], when: has(facts.order) && facts.order.total > 200}
        - {id: stock, statement: It is sold out., severity: hard_block, actions: [buy], when: "facts.products[args.id].stock == 0"}
host:
  fact:
    order: {value: {total: 10, fraud_hold: true}}
    products: {keys: {a: {value: {stock: 1}}, b: {value: {stock: 0}}, broken: fail}}
cases:
  - name: a source is asked once, also under has(), and only for what is read and was not given
    steps:
      - {decide: {}, want: {verdict: blocked, cited: [fraud], calls: [facts.order]}}
      - {decide: {name: greet}, want: {next: run, calls: []}}
      - {decide: {facts: {order: {total: 10}}}, want: {next: run, calls: []}}
  - name: none is absent, and a failure is undecided
    steps:
      - host: {fact: {order: none}}
      - {decide: {}, want: {next: run, calls: [facts.order]}}
      - host: {fact: {order: fail}}
      - {decide: {}, want: &undecided {verdict: blocked, cited: [], reason: [could not be checked, facts.order]}}
      - host: {fact: {order: panic}}
      - {decide: {}, want: *undecided}
      - host: {fact: {order: {value: 7}}}
      - {decide: {}, want: *undecided}
  - name: a keyed source is asked for one key
    action: {name: buy}
    steps:
      - {decide: {}, want: {next: run, calls: [facts.products.a]}}
      - {decide: {args: {id: b}}, want: {verdict: blocked, cited: [stock], calls: [facts.products.b]}}
      - {decide: {args: {id: unknown}}, want: {verdict: blocked, cited: []}}
      - {decide: {args: {id: broken}}, want: {verdict: blocked, cited: [], required_context: []}}
  - name: a monitored rule fetches too
    with: {policies: [{id: p, mode: monitor, rules: *rules}]}
    steps: [{decide: {}, want: {next: run, would: {verdict: blocked, rule: fraud}, calls: [facts.order]}}]
  - name: an approval is for what was fetched
    host: {fact: {order: {value: {total: 250}}}}
    steps:
      - {decide: {}, want: {next: wait}}
      - answer: {by: lead, approve: true}
      - host: {fact: {order: {value: {total: 90000}}}}
      - {decide: {}, want: {next: wait, reason: [facts.order]}}
  - name: an approval is for the entry that was fetched
    with: {actions: {buy: {guards: [{approval: {}}]}}}
    action: {name: buy}
    steps:
      - decide: {}
      - answer: {by: lead, approve: true}
      - host: {fact: {products: {keys: {a: {value: {stock: 2}}}}}}
      - {decide: {}, want: {next: wait, reason: [facts.products]}}
  - name: a denial outlasts an entry whose source fails, but not one that changes
    with:
      actions: {swap: {guards: [{require: "facts.products.a.stock + facts.products.b.stock > 0", effect: warn}, {policy: m}]}}
      reusable: {m: {smart: model}}
    host: {smart: {model: ask}}
    action: {name: swap}
    steps:
      - {decide: {}, want: {next: wait}}
      - answer: {by: lead, approve: false}
      - host: {smart: {model: pass}, fact: {products: {keys: {a: {value: {stock: 1}}, b: fail}}}}
      - {decide: {}, want: {verdict: blocked}}
      - host: {fact: {products: {keys: {a: {value: {stock: 5}}, b: fail}}}}
      - {decide: {}, want: {next: run}}
