# The exact end of each lifetime, and each thing that stored state is bound to.
action: {session: s1, principal: {id: agent}, name: pay, args: {n: 5}}
policy:
  zone: z
  default: allow
  ask: {behavior: hold}
  scope: {region: [eu, us]}
cases:
  - name: an approval lasts 24 hours
    with: &held {actions: {pay: {guards: [{approval: {}}]}}}
    steps:
      - decide: {}
      - &approve {answer: {by: {id: lead}, approve: true}}
      - advance: 23h59m59s
      - &runs {decide: {}, want: {next: run}}
      - &waits {decide: {}, want: {next: wait}}
      - *approve
      - advance: 24h
      - *waits

  - name: a later review does not keep an approval alive
    with: {actions: {pay: {guards: [{update: {price: quote}}, {approval: {}}]}}}
    host: {update: {quote: {value: 1}}}
    steps:
      - *waits
      - *approve
      - host: {update: {quote: {value: 2}}}
      - *waits
      - advance: 24h
      - host: {update: {quote: {value: 1}}}
      - *waits

  - name: a review stays open for 30 days
    with: *held
    steps:
      - *waits
      - {advance: 719h59m59s, want: {open_reviews: 1}}
      - {advance: 1s, want: {open_reviews: 0}}

  - name: nobody answers on behalf of the actor
    with: *held
    steps:
      - *waits
      - {answer: {by: {id: lead, on_behalf_of: {id: agent}}, approve: true}, want: {error: true, open_reviews: 1}}

  - name: approving what went to the agent's own dialog grants no second run
    with: {<<: *held, ask: {behavior: hold, delivery: both}}
    action: {agent: claude-code}
    steps:
      - &prompts {decide: {}, want: {next: prompt}}
      - *approve
      - *prompts

  - name: an approval does not outlive a named expression of its rule
    with:
      let: {large: args.n > 1}
      policies: [{id: p, rules: [{id: r, statement: S., severity: require_approval, when: large}]}]
    steps: &relet [*waits, *approve, {swap: {let: {large: args.n > 2}}}, *waits]

  - name: an approval does not outlive a named expression of its guard
    with: {let: {large: args.n > 1}, actions: {pay: {guards: [{approval: {}, when: large}]}}}
    steps: *relet

  - name: an approval to pass a budget does not outlive its limit
    with:
      reusable: {b: {budget: {limit: 2, amount: args.n, window: hour}}}
      actions: {pay: {guards: [{policy: b, effect: ask}]}}
    steps: [*waits, *approve, {swap: {reusable: {b: {budget: {limit: 1, amount: args.n, window: hour}}}}}, *waits]

  - name: a standing approval does not outlive the fallback that its rule inherits
    with: &assessed
      policies: [{id: p, rules: [&assess {id: r, statement: S., severity: hard_block, assess: "Is it safe?"}]}]
    steps:
      - &refused {decide: {}, want: {next: refuse}}
      - *approve
      - *runs
      - swap: {policies: [{id: p, fallback: block, rules: [*assess]}]}
      - *refused

  - name: a standing approval is for one scope and one chain of principals
    with: *assessed
    action: {scope: {region: eu}, principal: {id: agent, on_behalf_of: {id: ann}}}
    steps:
      - *refused
      - *approve
      - *runs
      - {decide: {scope: {region: us}}, want: {questions: [r]}}
      - {decide: {principal: {id: agent, on_behalf_of: {id: bob}}}, want: {questions: [r]}}

  - name: a standing approval must reach every effect
    with: *assessed
    host: {observer: {pay: {effects: [{kind: write, resource: b}]}}}
    steps:
      - *refused
      - *approve
      - *runs
      - host: {observer: {pay: {effects: [{kind: write, resource: a}, {kind: write, resource: b}]}}}
      - *refused

  - name: an exchange lasts 24 hours from its first refusal
    with: *assessed
    steps: [*refused, {advance: 23h59m59s}, *waits, {advance: 1s}, *refused]

  - name: evidence counts until its max_age, and not after its named expression changes
    with:
      let: {large: args.n > 1}
      facts: {safe: {type: bool, about: session, evidence: [{from: look, about: session, when: large, value: result.safe, max_age: 90s}]}}
      policies: [{id: p, rules: [{id: r, statement: S., severity: hard_block, actions: [pay], when: "!facts.safe"}]}]
    steps:
      - decide: {name: look}
      - report: {result: {safe: true}}
      - advance: 89s
      - *runs
      - advance: 1s
      - *refused
      - decide: {name: look}
      - report: {result: {safe: true}}
      - swap: {let: {large: args.n > 2}}
      - *refused

  - name: an attempt is a repeat for 60 seconds, and only if nothing in it differs
    with: {facts: {f: {type: int}}}
    action: {id: "1"}
    steps:
      - decide: {}
      - {decide: {facts: {f: 1}}, want: &fresh {next: run, not_flags: [repeat]}}
      - {decide: {principal: {id: agent, roles: [admin]}}, want: *fresh}
      - {decide: {set_by: {n: person}}, want: *fresh}
      - {decide: {agent: cursor}, want: *fresh}
      - advance: 59s
      - {decide: {}, want: {flags: [repeat]}}
      - advance: 1s
      - {decide: {}, want: *fresh}

  - name: each budget and each session has a counter, which a session keeps for seven days
    with:
      reusable: {a: &once {budget: {limit: 1, window: session}}, b: *once}
      actions: {pay: {guards: [{policy: a}]}, send: {guards: [{policy: b}]}}
    steps:
      - *runs
      - {decide: {name: send}, want: {next: run}}
      - {decide: {session: s2}, want: {next: run}}
      - advance: 167h59m59s
      - *refused
      - advance: 1s
      - *runs

  - name: a monitored budget counts what it would let through, on a counter of its own
    with:
      reusable: {b: {budget: {limit: 5, amount: args.n, window: hour}}}
      actions: {pay: {guards: [{policy: b, mode: monitor}]}}
    steps:
      - {decide: {args: {n: 6}}, want: {next: run, would: {verdict: blocked}}}
      - {decide: {}, want: {next: run, would: {}}}
      - swap: {actions: {pay: {guards: [{policy: b}]}}}
      - *runs

  - name: a monitored update changes no argument
    with: {actions: {pay: {guards: [{update: {n: quote}, mode: monitor}]}}}
    host: {update: {quote: {value: 1}}}
    steps: [{decide: {}, want: {next: run, args: {n: 5}, calls: [quote]}}]

  - name: each override is for its own principal and its own time
    with: {policies: [{id: p, rules: [&derogable {id: r, statement: S., severity: hard_block, derogation_allowed: true}]}]}
    steps:
      - override: {rules: [r], principal: agent, for: 1h, by: lead, reason: An outage.}
      - override: {rules: [r], principal: other, for: 2h, by: lead, reason: An outage.}
      - *runs
      - {decide: {principal: {id: third}}, want: {next: refuse}}
      - advance: 1h
      - *refused
      - {decide: {principal: {id: other}}, want: {next: run}}

  - name: an override of a monitored rule does not mark the decision
    with: {policies: [{id: p, mode: monitor, rules: [*derogable]}]}
    steps:
      - override: {rules: [r], principal: agent, for: 1h, by: lead, reason: An outage.}
      - {decide: {}, want: {next: run, would: {}, not_flags: [override]}}
