policy: outside-text.yaml
action: {session: chat-1, principal: {id: agent}, name: send_mail}
cases:
  - name: sending waits for a person from the moment that a read is let through
    steps:
      - {decide: {}, want: {next: run}}
      - decide: {name: fetch_page}
      - {decide: {}, want: {next: wait, rule: outside-text}}
      - answer: {by: {id: owner}, approve: true}
      - {decide: {}, want: {next: run}}
      - {decide: {name: post}, want: {next: wait}}
      - {decide: {session: chat-2}, want: {next: run}}
  - name: a read that failed may still have shown something
    steps:
      - decide: {name: read_mail}
      - report: {failed: true}
      - {decide: {}, want: {next: wait}}
  - name: without a session there is no history to trust
    steps: [{decide: {session: ""}, want: {verdict: blocked}}]
