# Each way in which a spoilt value or a fault lets a stopped action run.
# exceptions_test.go gives the reasons, and holds the engine to this list.
action: {session: s1, principal: {id: agent}, name: pay}
policy:
  zone: z
  default: allow
  ask: {behavior: pass_and_review}
  scope: {region: [eu, us]}
  targets: {juniors: {roles: [junior]}}
  facts:
    live: {type: bool, ask: "Is it live?"}
    frozen: {type: bool, evidence: [{value: args.frozen}]}
cases:
  - name: has() and optionals say what to do without a value, but not with a mistyped one
    with:
      policies: [{id: p, rules: [{id: r, statement: No., severity: hard_block, when: 'has(args.force) && args.force || args.?n.orValue(0) > 5'}]}]
    steps:
      - {decide: {args: {force: true}}, want: {verdict: blocked}}
      - {decide: {args: {n: 9}}, want: {verdict: blocked}}
      - {decide: {args: {force: "true"}}, want: {verdict: blocked}}
      - {decide: {args: {n: "9"}}, want: {verdict: blocked}}
      - {decide: {}, want: {next: run}}

  - name: no roles means none, so a rule for a role does not apply
    with: {policies: [{id: p, rules: [{id: r, statement: No., severity: hard_block, targets: [juniors]}]}]}
    steps:
      - {decide: {principal: {id: agent, roles: [junior]}}, want: {verdict: blocked}}
      - {decide: {}, want: {next: run}}
  - name: no on_behalf_of means that the principal acts for itself
    with: {actions: {pay: {guards: [{permission: {profiles: [clerk]}}]}}}
    steps:
      - {decide: {principal: {id: agent, roles: [clerk], on_behalf_of: {id: guest}}}, want: {verdict: blocked}}
      - {decide: {principal: {id: agent, roles: [clerk]}}, want: {next: run}}
  - name: no playbook means no order
    with: {playbooks: {book: {tasks: [{id: first, action: look}, {id: second, action: pay}]}}}
    steps:
      - {decide: {playbook: book}, want: {verdict: blocked}}
      - {decide: {}, want: {next: run}}

  - name: the value was itself the fault, and nothing needs it
    with: {actions: {pay: {args: {note: {type: string}}}}}
    steps:
      - {decide: {args: {note: 7}}, want: {verdict: blocked}}
      - {decide: {}, want: {next: run}}

  - name: a Classifier's guess stands for a kind that was left out, and its failure does not
    with: {policies: [{id: p, rules: [{id: r, statement: No., severity: hard_block, kinds: [delete]}]}]}
    host: {classifier: {pay: read}, observer: {pay: {effects: [{kind: delete, resource: a}]}}}
    steps:
      - {decide: {}, want: {verdict: blocked}}
      - host: {observer: {pay: {effects: [{resource: a}]}}}
      - {decide: {}, want: {next: run, flags: [guessed_kind]}}
      - host: {classifier: {pay: fail}}
      - {decide: {}, want: {next: wait}}

  - name: a second source gives another value
    with: {policies: [{id: p, rules: [{id: r, statement: No., severity: hard_block, when: facts.frozen}]}]}
    action: {args: {frozen: false}}
    steps:
      - {decide: {facts: {frozen: true}}, want: {verdict: blocked}}
      - {decide: {}, want: {next: run}}

  - name: a fact with ask becomes a question, which passes as the owner chose
    with: {policies: [{id: p, rules: [{id: r, statement: No., severity: hard_block, when: facts.live}]}]}
    steps:
      - {decide: {facts: {live: true}}, want: {verdict: blocked, questions: []}}
      - {decide: {}, want: {questions: [live]}}
      - {decide: {}, want: {questions: [live]}}
      - {decide: {}, want: {next: run, flags: [review]}}

  - name: another action is not bound by this one's denial
    with:
      actions: {pay: {guards: [{update: {fee: quote}, effect: warn}, {policy: fraud}]}}
      reusable: {fraud: {smart: model}}
    host: {update: {quote: {value: 1}}, smart: {model: ask}}
    action: {args: {note: a}}
    steps:
      - decide: {}
      - answer: {by: {id: lead}, approve: false}
      - host: {smart: {model: pass}}
      - {decide: {}, want: {verdict: blocked}}
      - {decide: {args: {}}, want: {next: run}}
      - host: {update: {quote: fail}}
      - {decide: {}, want: {verdict: blocked}}
      - host: {update: {quote: {value: nonsense}}}
      - {decide: {}, want: {next: run}}

  - name: an untyped key of another type names another counter
    with:
      actions: {pay: {guards: [{policy: once}]}}
      reusable: {once: {budget: {limit: 1, per: args.customer, window: session}}}
    steps:
      - decide: {args: {customer: "7"}}
      - {decide: {args: {customer: "7"}}, want: {verdict: blocked}}
      - {decide: {args: {customer: 7}}, want: {verdict: blocked}}
      - {decide: {args: {customer: [7]}}, want: {next: run}}

  - name: a zone in monitor does not check shapes, even for the rules that it enforces
    with:
      mode: monitor
      policies: [{id: p, mode: enforce, rules: [{id: r, statement: No., severity: hard_block, scope: {region: eu}}]}]
    steps:
      - {decide: {scope: {region: eu}}, want: {verdict: blocked}}
      - {decide: {scope: {region: EU}}, want: {next: run, would: {verdict: blocked}}}

  - name: a field that an Observer leaves empty, and does not call unreadable, is empty
    with: {policies: [{id: p, rules: [{id: r, statement: No., severity: hard_block, when: 'effect.program == "rm"'}]}]}
    host: {observer: {pay: {effects: [{kind: execute, program: rm}]}}}
    steps:
      - {decide: {}, want: {verdict: blocked}}
      - host: {observer: {pay: {effects: [{kind: execute}]}}}
      - {decide: {}, want: {next: run}}
