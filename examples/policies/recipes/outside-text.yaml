zone: assistant
default: allow
facts:
  outside_reads:
    type: number
    about: session
    keep: sum
    evidence:
      - {from: fetch_page, at: start, value: "1"}
      - {from: read_mail, at: start, value: "1"}
policies:
  - id: leaks
    rules:
      - id: outside-text
        statement: Once outside text was read, a person checks what is sent.
        severity: require_approval
        actions: [send_mail, post]
        when: facts.outside_reads > 0
