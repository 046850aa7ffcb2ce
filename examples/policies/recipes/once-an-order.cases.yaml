policy: once-an-order.yaml
action: {session: chat-1, principal: {id: agent}, name: refund, args: {order: A-1001}}
cases:
  - name: no later session refunds the order again
    steps:
      - {decide: {}, want: {verdict: allowed}}
      - advance: 800d
      - {decide: {session: chat-2}, want: {verdict: blocked, rule: once-an-order}}
      - {decide: {args: {order: A-1002}}, want: {verdict: allowed}}
  - name: a refund that had no effect does not count, and one that failed does
    steps:
      - decide: {}
      - report: {cancelled: true}
      - {decide: {}, want: {verdict: allowed}}
      - report: {failed: true}
      - {decide: {}, want: {verdict: blocked}}
