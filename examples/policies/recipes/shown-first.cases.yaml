policy: shown-first.yaml
action: {session: chat-1, principal: {id: agent}, name: search}
cases:
  - name: an id must have come from a search of this session
    steps:
      - {decide: {name: buy, args: {id: tea}}, want: {verdict: blocked, cited: [shown-first]}}
      - decide: {}
      - report: {result: {items: [{id: tea}, {id: jam}]}}
      - {decide: {name: buy, args: {id: tea}}, want: {verdict: allowed}}
      - {decide: {name: buy, args: {id: gin}}, want: {verdict: blocked, cited: [shown-first]}}
      - {decide: {name: buy, args: {id: tea}, session: chat-2}, want: {verdict: blocked}}
  - name: searches add up, and each counts for an hour
    steps:
      - decide: {}
      - report: {result: {items: [{id: tea}]}}
      - advance: 40m
      - decide: {}
      - report: {result: {items: [{id: jam}]}}
      - {decide: {name: buy, args: {id: tea}}, want: {verdict: allowed}}
      - advance: 40m
      - {decide: {name: buy, args: {id: tea}}, want: {verdict: blocked}}
      - {decide: {name: buy, args: {id: jam}}, want: {verdict: allowed}}
