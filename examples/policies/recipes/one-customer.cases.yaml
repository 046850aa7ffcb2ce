policy: one-customer.yaml
action: {session: chat-1, principal: {id: agent}, name: get_profile, args: {user_id: u1}}
cases:
  - name: nothing is shown before a customer is identified
    steps:
      - {decide: {}, want: {verdict: blocked, required_context: [facts.customer]}}
      - decide: {name: find_user}
      - report: {failed: true}
      - {decide: {}, want: {verdict: blocked}}
  - name: the first customer found is the only one
    steps:
      - decide: {name: find_user}
      - report: {result: {user_id: u1}}
      - decide: {name: find_user}
      - report: {result: {user_id: u2}}
      - {decide: {}, want: {verdict: allowed}}
      - {decide: {name: refund, args: {user_id: u2}}, want: {verdict: blocked, cited: [one-customer]}}
      - {decide: {session: chat-2}, want: {verdict: blocked}}
