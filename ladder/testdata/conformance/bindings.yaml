# What approvals, denials and evidence stay bound to when something around them changes or fails.
action: {session: s1, principal: {id: agent}, name: pay}
policy: {zone: z, default: allow, ask: {behavior: hold}}
cases:
  - name: evidence that a guard read before an update is bound
    with:
      facts: {total: {type: number, about: session, evidence: [{from: look, value: result.total}]}}
      actions: {pay: {guards: [{require: facts.total > 0}, {update: {fee: quote}}, {approval: {}}]}}
    host: {update: {quote: {value: 1}}}
    steps:
      - decide: {name: look}
      - report: {result: {total: 250}}
      - {decide: {}, want: {next: wait}}
      - answer: {by: lead, approve: true}
      - decide: {name: look}
      - report: {result: {total: 90000}}
      - {decide: {}, want: {next: wait, reason: [facts.total]}}
  - name: a repeat does not run after a swap has made a fact volatile
    with: {facts: {stock: {type: int}}}
    action: {id: c1, facts: {stock: 9}}
    steps:
      - decide: {}
      - swap: {facts: {stock: {type: int, volatile: true}}}
      - {decide: {}, want: {next: refuse, flags: [repeat]}}
  - name: a source under another letter case leaves its mark
    with:
      facts: {outside: {type: number, about: session, keep: sum, evidence: [{from: "read_*", at: start, value: "1"}]}}
      policies: [{id: p, rules: [{id: leak, statement: S., severity: hard_block, actions: [pay], when: facts.outside > 0}]}]
    steps:
      - decide: {name: Read_page}
      - {decide: {}, want: {verdict: blocked}}
  - name: a secret that is an argument's name stays out of the refusal
    with: {actions: {pay: {closed: true, args: {key: {type: text, sensitive: true}}}}}
    steps:
      - {decide: {args: {key: MADEUP-1234, MADEUP-1234: 1}}, want: {verdict: blocked, not_in_record: [MADEUP]}}
  - name: so does one that is a fact's or a dimension's name
    with: {actions: {pay: {args: {key: {type: text, sensitive: true}}}}}
    steps:
      - {decide: {args: {key: MADEUP-1234}, facts: {MADEUP-1234: 1}}, want: {verdict: blocked, not_in_record: [MADEUP]}}
      - {decide: {args: {key: MADEUP-1234}, scope: {MADEUP-1234: a}}, want: {verdict: blocked, not_in_record: [MADEUP]}}
  - name: approving an action that waits lets it run, though an earlier attempt ran under that review
    with: {policies: [{id: p, rules: [{id: r, statement: S., severity: hard_block, assess: "Is it safe?"}]}]}
    host: {agents: {one-shot: []}}
    steps:
      - decide: {agent: one-shot}
      - {decide: {agent: one-shot}, want: {flags: [degraded]}}
      - decide: {}
      - {decide: {}, want: {next: wait}}
      - answer: {by: lead, approve: true}
      - {decide: {}, want: {next: run}}
  - name: a fault in a sum does not lapse while the session goes on adding
    with:
      facts: {paid: {type: number, about: session, keep: sum, evidence: [{from: send, at: start, value: args.n}]}}
      policies: [{id: p, rules: [{id: r, statement: S., severity: hard_block, actions: [pay], when: facts.paid > 100}]}]
    steps:
      - decide: {name: send}
      - advance: 6d
      - decide: {name: send, args: {n: 500}}
      - advance: 1d
      - {decide: {}, want: {verdict: blocked}}
  - name: the first value holds while the session goes on
    with:
      facts: {customer: {type: string, about: session, keep: first, evidence: [{from: find, value: result}]}}
      policies: [{id: p, rules: [{id: r, statement: S., severity: hard_block, actions: [pay], when: args.user != facts.customer}]}]
    steps:
      - decide: {name: find}
      - report: {result: u1}
      - advance: 6d
      - decide: {name: find}
      - report: {result: u1}
      - advance: 1d
      - decide: {name: find}
      - report: {result: u2}
      - {decide: {args: {user: u2}}, want: {verdict: blocked}}
  - name: evidence that a failure withdrew does not lift a denial
    with:
      facts: {large: {type: bool, about: session, evidence: [{from: look, value: result.large}]}}
      actions: {pay: {guards: [{require: "!facts.large", effect: warn}, {policy: m}]}}
      reusable: {m: {smart: model}}
    host: {smart: {model: ask}}
    steps:
      - decide: {name: look}
      - report: {result: {large: true}}
      - decide: {}
      - answer: {by: lead, approve: false}
      - host: {smart: {model: pass}}
      - {decide: {}, want: {verdict: blocked}}
      - decide: {name: look}
      - report: {failed: true}
      - {decide: {}, want: {verdict: blocked}}
  - name: nor does it by making a condition read another fact
    with:
      facts:
        large: {type: bool, about: session, evidence: [{from: look, value: result.large}]}
        vip: {type: bool, about: session, evidence: [{from: identify, value: result.vip}]}
      actions: {pay: {guards: [{require: "!facts.large || facts.vip"}, {policy: m}]}}
      reusable: {m: {smart: model}}
    host: {smart: {model: ask}}
    steps:
      - decide: {name: identify}
      - report: {result: {vip: true}}
      - decide: {name: look}
      - report: {result: {large: false}}
      - decide: {}
      - answer: {by: lead, approve: false}
      - host: {smart: {model: pass}}
      - decide: {name: look}
      - report: {failed: true}
      - {decide: {}, want: {verdict: blocked}}
  - name: without a session, has() cannot say that there is no earlier evidence
    with:
      facts: {marked: {type: bool, about: args.order, evidence: [{from: mark, at: start, about: args.order, value: "true"}]}}
      policies: [{id: p, rules: [{id: r, statement: No., severity: hard_block, actions: [pay], when: has(facts.marked)}]}]
    action: {args: {order: o1}}
    steps:
      - {decide: {}, want: {next: run}}
      - decide: {name: mark}
      - {decide: {}, want: {verdict: blocked, cited: [r]}}
      - {decide: {session: ""}, want: {verdict: blocked, required_context: [facts.marked]}}
