# Where the engine was once wrong, most of them found by the model in internal/laws.
action: {session: s1, principal: {id: agent}, name: deploy}
policy:
  zone: z
  default: allow
  ask: {behavior: hold}
  targets: {juniors: {roles: [junior]}}
  facts:
    live: {type: bool, ask: "Is it live?"}
    untested: {type: bool, ask: "Is it untested?"}
cases:
  - name: an answer that did not make the rule fire is not held to, and can still be owned up to
    with:
      policies:
        - id: strict
          rules: [{id: either, statement: A lead looks., severity: require_approval, when: facts.untested || facts.live}]
        - id: trusting
          declarations_decide: true
          rules: [{id: tested, statement: Test first., severity: hard_block, when: facts.untested}]
    steps:
      - decide: {}
      - decide: {declaration: {live: true, untested: false}}
      - {decide: {}, want: {verdict: approval_required, rule: either, flags: [admitted]}}
      - {decide: {declaration: {untested: true}}, want: {verdict: blocked, rule: tested, flags: [admitted]}}

  - name: a standing approval that fits one command does not excuse another that is owned to break the rule
    with:
      policies:
        - id: p
          rules:
            - id: careful
              statement: Be careful.
              severity: hard_block
              when: effect.program == "make" && facts.untested || effect.program == "kubectl" && facts.live
    host: {observer: {deploy: {effects: [{kind: execute, program: make}, {kind: execute, program: kubectl}]}}}
    steps:
      - decide: {}
      - decide: {}
      - {decide: {}, want: {next: wait}}
      - answer: {by: {id: lead}, approve: true}
      - {decide: {declaration: {live: true, untested: false}}, want: {verdict: blocked, rule: careful, flags: [admitted]}}

  - name: a denial blocks after the effect that could not be read has become readable
    with: {policies: [{id: p, rules: [{id: keep, statement: No deletes., severity: hard_block, kinds: [delete]}]}]}
    host: {observer: {deploy: {effects: [{resource: site}]}}}
    steps:
      - {decide: {}, want: {next: wait, rule: keep}}
      - answer: {by: {id: lead}, approve: false}
      - host: {observer: {deploy: {effects: [{kind: write, resource: site}]}}}
      - {decide: {}, want: {verdict: blocked, rule: keep}}
  - name: a denial blocks after the principal has left the rule's target, until the zone can hold nothing
    with:
      policies: [{id: p, rules: [{id: ask-first, statement: Juniors ask., severity: require_approval, targets: [juniors]}]}]
    steps:
      - {decide: {principal: {id: agent, roles: [junior]}}, want: {next: wait}}
      - answer: {by: {id: lead}, approve: false}
      - {decide: {}, want: {verdict: blocked, rule: ask-first}}
      - swap: {mode: monitor}
      - {decide: {}, want: {verdict: allowed}}

  - name: refusals are forgotten when the action is let through outside the rule's target
    with:
      policies: [{id: p, rules: [{id: tone, statement: Be civil., severity: hard_block, targets: [juniors], assess: "Is it rude?"}]}]
    steps:
      - {decide: &junior {principal: {id: agent, roles: [junior]}}, want: {questions: [tone]}}
      - {decide: {}, want: {verdict: allowed}}
      - {decide: *junior, want: {questions: [tone]}}

  - name: a monitored default would block where an enforced allow rule lacks a value
    with:
      mode: monitor
      default: block
      policies: [{id: p, mode: enforce, rules: [{id: small, statement: Small ones., severity: allow, when: args.size < 10}]}]
    steps:
      - {decide: {args: {size: 1}}, want: {next: run, would: {}}}
      - {decide: {}, want: {next: run, would: {verdict: blocked, rule: small}}}

  - name: a true row settles the others also where the kind is unreadable
    with:
      policies:
        - id: p
          rules: [{id: keep, statement: Keep it., severity: hard_block, kinds: [delete], rows: [{when: args.size > 1}, {when: has(args.all)}]}]
    steps:
      - {decide: {args: {all: true}}, want: {next: wait, rule: keep, required_context: []}}

  - name: an empty scope value is missing in a condition, as it is in a row
    with:
      scope: {region: [eu, us], tenant: []}
      policies: [{id: p, rules: [{id: local, statement: Not here., severity: hard_block, when: 'scope.region == "eu" || scope.tenant == "t1"'}]}]
    steps:
      - {decide: {scope: {region: "", tenant: ""}}, want: {verdict: blocked, required_context: [scope.region, scope.tenant]}}

  - name: a path that the Observer finds does not stand in for the policy's resource
    with:
      actions: {drop: {resource: args.db}}
      policies: [{id: p, rules: [{id: prod, statement: Not prod., severity: hard_block, when: 'resource == "prod"'}]}]
    host: {observer: builtin}
    action: {name: drop}
    steps:
      - {decide: {args: {db: prod, backup_path: /tmp/a}}, want: {verdict: blocked, cited: [prod]}}
      - {decide: {args: {db: test, backup_path: /tmp/a}}, want: {verdict: allowed}}
      - {decide: {args: {backup_path: /tmp/a}}, want: {verdict: blocked, required_context: [args.db]}}

  - name: a check's reason that quotes an attribute of the principal stays out of the record
    with: {actions: {deploy: {guards: [{check: known}]}}}
    host: {check: {known: {refuse: Walrus has left.}}}
    steps:
      - {decide: {principal: {id: agent, attrs: {owner: Walrus}}}, want: {reason: [Walrus], not_in_record: [Walrus]}}

  - name: two stars cross segments also inside one
    with:
      policies:
        - id: p
          rules:
            - {id: keys, statement: No keys., severity: hard_block, when: 'glob("/secrets/**.pem", resource) || glob("**.env", resource)'}
            - {id: site, statement: Not there., severity: hard_block, when: 'glob("https://example.com**", resource) || glob("/{**,a}/b", resource)'}
            - {id: stars, statement: No stars., severity: hard_block, when: 'glob(r"/\**[**]", resource)'}
    steps:
      - {decide: {resource: /secrets/b.pem}, want: &key {rule: keys}}
      - {decide: {resource: /secrets/a/b/c.pem}, want: *key}
      - {decide: {resource: /app/.env}, want: *key}
      - {decide: {resource: "https://example.com/a/b.html"}, want: &site {rule: site}}
      - {decide: {resource: /b}, want: *site}
      - {decide: {resource: /x/y/b}, want: *site}
      - {decide: {resource: "/*x*"}, want: {rule: stars}}
      - {decide: {resource: "/*x/y*"}, want: {verdict: allowed}}
      - {decide: {resource: /secrets/a/b.pub}, want: {verdict: allowed}}

  - name: a fact that is drawn from a sensitive value is sensitive
    with:
      actions: {log_in: {args: {pin: {type: int, sensitive: true}}}}
      facts: {pin: {type: int, evidence: [{from: log_in, value: args.pin + 1}]}}
      policies: [{id: p, rules: [{id: r, statement: S., severity: hard_block, actions: [deploy], when: facts.pin > 1}]}]
    action: {resource: site}
    steps:
      - decide: {name: log_in, args: {pin: 918273645}}
      - report: {result: {}}
      - {decide: {}, want: {cited: [r], not_in_record: ["918273646"]}}
  - name: what a sensitive fact is a copy of is sensitive
    with:
      facts: {pay: {type: int, sensitive: true, evidence: [{value: args.n}, {value: facts.old}]}, old: {type: int}}
      policies: [{id: p, rules: [{id: r, statement: S., severity: hard_block, when: args.n > args.m && facts.old > 1}]}]
    steps:
      - {decide: {args: {n: 918273645, m: 4321}, facts: {old: 546372819}}, want: {cited: [r], record: ["4321"], not_in_record: ["918273645", "546372819"]}}

  - name: a phone number is the same however it is spaced
    with:
      actions: {deploy: {args: {to: {type: phone}}, guards: [{require: 'args.to != "+14155550100"'}, {policy: once}]}}
      reusable: {once: {budget: {limit: 1, per: args.to, window: session}}}
    steps:
      - {decide: {args: {to: "+1 415 555 0100"}}, want: {verdict: blocked, rule: require}}
      - {decide: {args: {to: "+1 (415) 555-0101"}}, want: {verdict: allowed, args: {to: "+1 (415) 555-0101"}}}
      - {decide: {args: {to: "+14155550101"}}, want: {verdict: blocked, rule: once}}
  - name: a blank field does not fill a form
    with: {actions: {deploy: {guards: [{form: {why: {type: text, required: true}}}]}}}
    steps:
      - {decide: {args: {why: " "}, set_by: {why: person}}, want: {verdict: blocked, required_context: [args.why]}}

  - name: a declared number is no condition
    with: {facts: {n: {type: int}}, policies: [{id: p, rules: [{id: r, statement: S., severity: allow, when: facts.n}]}]}
    load_error: [facts.n, bool]
  - name: a condition on a scope value that is not declared
    with: {scope: {region: [eu]}, policies: [{id: p, rules: [{id: r, statement: S., severity: hard_block, when: 'scope.region == "EU"'}]}]}
    load_error: [scope.region, EU]
  - name: a condition on something made of a scope value
    with: {scope: {region: [eu]}, policies: [{id: p, rules: [{id: r, statement: S., severity: hard_block, when: '"x" + scope.region == "xeu"'}]}]}
    steps: [{decide: {scope: {region: eu}}, want: {cited: [r]}}]

  - name: a resource made of a sensitive value stays out of the record when the Observer tidies it
    with: {actions: {deploy: {args: {key: {type: string, sensitive: true}}, resource: '"/keys/./" + args.key.reverse()'}}}
    host: {observer: builtin}
    steps: [{decide: {args: {key: surlaw}}, want: {verdict: allowed, not_in_record: [walrus]}}]
