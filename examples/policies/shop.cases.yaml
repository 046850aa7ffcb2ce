policy: shop.yaml
action:
  session: chat-1
  principal: {id: agent-7, roles: [support]}
  name: refund
  args: &refund {order_id: A-1001, amount: 80, iban: XX00SAMPLE0001}
  set_by: {iban: person, contact: person}
host:
  check: {eligible: pass}
  update: {quoteFee: {value: 2.50}}

cases:
  - name: a small refund runs with the host's fee, and its IBAN stays off the record
    steps:
      - decide: {args: {<<: *refund, fee: 0}}
        want:
          verdict: allowed
          next: run
          calls: [eligible, quoteFee]
          args: {<<: *refund, fee: 2.5}
          not_in_record: [XX00SAMPLE0001]

  - name: only support and leads refund, also when an agent acts for someone
    steps:
      - decide: {principal: {id: visitor}}
        want: {verdict: blocked, rule: permission, calls: []}
      - decide: {principal: {id: agent-7, roles: [support], on_behalf_of: {id: visitor}}}
        want: {verdict: blocked, rule: permission}

  - name: the IBAN comes from the customer
    steps:
      - decide: {args: {order_id: A-1001, amount: 80}}
        want: {verdict: blocked, rule: form, required_context: [args.iban]}
      - decide: {set_by: {iban: agent}}
        want: {verdict: blocked, rule: form, reason: [must come from the person]}

  - name: a contact address identifies the session
    steps:
      - decide: {args: {<<: *refund, contact: customer@example.com}}
      - decide: {name: find_order, args: {order_id: A-1002}}
        want: {verdict: allowed, identifiers: {contact: customer@example.com}}

  - name: a refund is more than nothing
    steps:
      - decide: {args: {<<: *refund, amount: 0}}
        want: {verdict: blocked, rule: positive}

  - name: the host has the last word on an order, and its failure refuses
    steps:
      - host: {check: {eligible: {refuse: It was refunded last week.}}}
      - decide: {}
        want: {verdict: blocked, rule: eligible, reason: [It was refunded last week.], calls: [eligible]}
      - host: {check: {eligible: pass}, update: {quoteFee: fail}}
      - decide: {}
        want: {verdict: blocked, rule: quoteFee}

  - name: a refund above 200 waits for a lead, whose approval is good once
    action: {args: {<<: *refund, amount: 200.01}}
    steps:
      - decide: {args: {<<: *refund, amount: 200}}
        want: {verdict: allowed}
      - decide: {}
        want: {verdict: approval_required, next: wait, open_reviews: 1}
      - answer: {by: {id: agent-8, roles: [support]}, approve: true}
        want: {error: true}
      - answer: {by: {id: lead-1, roles: [lead]}, approve: true}
      - decide: {}
        want: {verdict: allowed, flags: [approved]}
      - decide: {}
        want: {verdict: approval_required}

  - name: a refund above 500 needs an override, and then still a lead
    action: {args: {<<: *refund, amount: 600}}
    steps:
      - decide: {}
        want: {verdict: blocked, rule: refund-cap, calls: []}
      - override: {rules: [refund-cap], resource: A-1001, for: 1h, by: finance-1, reason: Checked.}
      - decide: {}
        want: {verdict: approval_required, flags: [override]}

  - name: an agent refunds 1000 a day, and a cancelled refund does not count
    action: {args: {<<: *refund, amount: 200}}
    steps:
      - &runs {decide: {}, want: {verdict: allowed}}
      - *runs
      - *runs
      - *runs
      - *runs
      - &spent {decide: {}, want: {verdict: blocked, rule: daily-refunds, calls: []}}
      - report: {cancelled: true}
      - *runs
      - *spent
      - advance: 24h
      - *runs

  - name: under the playbook, the order is found first
    action: {playbook: returns}
    steps:
      - decide: {}
        want: {verdict: blocked, rule: step_open, reason: [Find the order first.]}
      - decide: {name: find_order, args: {order_id: A-1001}}
      - report: {result: {status: delivered}}
      - decide: {}
        want: {verdict: allowed}

  - name: nothing else is allowed
    steps:
      - decide: {name: delete_order, args: {order_id: A-1001}}
        want: {verdict: blocked, rule: ""}
