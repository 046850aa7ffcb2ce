# Taking back reviews and answers, and a yes that comes with the call.
action: {session: s1, principal: {id: agent, on_behalf_of: {id: u1}}, name: pay, args: {n: 1}}
policy:
  zone: z
  default: allow
  ask: {behavior: pass_and_review}
  actions:
    pay: {guards: [{approval: {role: lead}}]}
    cancel: {guards: [{approval: {by: on_behalf_of}}]}
    close: {guards: [{approval: {by: on_behalf_of}}, {approval: {role: lead}}]}
    book: {guards: [{update: {n: quote}}, {approval: {by: on_behalf_of}}]}
  policies: [{id: p, rules: [{id: r, statement: S., severity: hard_block, actions: [write], assess: "Is it safe?"}]}]
host: {update: {quote: {value: 2}}}
cases:
  - name: a withdrawn review cannot be answered, and the next attempt opens another
    steps:
      - decide: {}
      - {withdraw: true, want: {open_reviews: 0}}
      - {answer: &yes {by: &lead {id: eve, roles: [lead]}, approve: true}, want: {error: true}}
      - {decide: {}, want: {next: wait, open_reviews: 1}}
  - name: a denial is taken back only by one who could have given it
    steps:
      - decide: {}
      - answer: {by: *lead, approve: false}
      - {retract: {by: agent}, want: {error: true}}
      - {retract: {by: u1}, want: {error: true}}
      - {retract: {by: fay}, want: {error: true}}
      - {decide: {}, want: {verdict: blocked}}
      - retract: {by: *lead}
      - {decide: {}, want: {next: wait}}
  - name: an approval that is taken back does not run
    steps:
      - decide: {}
      - answer: *yes
      - retract: {by: *lead}
      - {decide: {}, want: {next: wait}}
  - name: a spent approval cannot be taken back until its run is cancelled
    steps:
      - decide: {}
      - answer: *yes
      - {decide: {}, want: {flags: [approved]}}
      - {retract: {by: *lead}, want: {error: true}}
      - report: {cancelled: true}
      - retract: {by: *lead}
      - {decide: {}, want: {next: wait}}
  - name: a standing answer is taken back
    action: {name: write}
    steps:
      - decide: {}
      - answer: *yes
      - {decide: {}, want: {flags: [exception]}}
      - advance: 20d
      - retract: {by: *lead}
      - {decide: {}, want: {questions: [r]}}
  - name: the reach once lets one waiting action run, and no similar one
    with: {ask: {behavior: hold}}
    action: {name: write, resource: notes.txt}
    steps:
      - decide: {}
      - decide: {}
      - answer: {by: *lead, approve: true, reach: once}
      - {decide: {args: {n: 2}}, want: {questions: [r]}}
      - {decide: {}, want: {next: run, flags: [approved]}}
      - {decide: {}, want: {questions: [r]}}
  - name: the host gives the yes of the person acted for, and of nobody else
    action: {name: cancel}
    steps:
      - {decide: {confirmed_by: u1}, want: {next: run, flags: [confirmed], open_reviews: 0}}
      - {decide: {confirmed_by: u2}, want: {next: wait}}
      - {decide: {confirmed_by: agent}, want: {next: wait}}
  - name: that yes is not a reviewer's, and is not for an action that an update has changed
    action: {confirmed_by: u1}
    steps:
      - {decide: {name: close}, want: {next: wait, not_flags: [confirmed]}}
      - {decide: {name: book}, want: {next: wait}}
      - {decide: {name: book, args: {n: 2}}, want: {next: run, flags: [confirmed]}}
  - name: where both must agree, neither is enough
    action: {name: close}
    steps:
      - decide: {}
      - answer: {by: u1, approve: true}
      - {decide: {}, want: {next: wait, open_reviews: 1}}
      - answer: *yes
      - {decide: {}, want: {next: run, flags: [approved]}}
      - decide: {}
      - answer: *yes
      - {decide: {}, want: {next: wait}}
