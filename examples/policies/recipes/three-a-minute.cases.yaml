policy: three-a-minute.yaml
action: {principal: {id: agent}, name: send_sms}
cases:
  - name: no sixty seconds hold a fourth, even across the turn of a minute
    steps:
      - advance: 59s
      - decide: {}
      - decide: {}
      - {decide: {}, want: {verdict: allowed}}
      - advance: 2s
      - {decide: {}, want: {verdict: blocked, rule: three-a-minute}}
      - {decide: {principal: {id: another}}, want: {verdict: allowed}}
      - advance: 57s
      - {decide: {}, want: {verdict: blocked}}
      - advance: 2s
      - {decide: {}, want: {verdict: allowed}}
