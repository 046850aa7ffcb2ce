policy: tests-pass.yaml
action: {session: chat-1, principal: {id: agent}, name: push}
cases:
  - name: an edit undoes a run that passed
    steps:
      - {decide: {}, want: {verdict: blocked}}
      - decide: {name: run_tests}
      - report: {result: {passed: true}}
      - {decide: {}, want: {verdict: allowed}}
      - decide: {name: edit}
      - {decide: {}, want: {verdict: blocked, cited: [tests-pass]}}
      - decide: {name: run_tests}
      - report: {result: {passed: false}}
      - {decide: {}, want: {verdict: blocked, cited: [tests-pass]}}
  - name: an earlier pass does not stand in for a run that never ended
    steps:
      - decide: {name: run_tests}
      - report: {result: {passed: true}}
      - decide: {name: run_tests}
      - {decide: {}, want: {verdict: blocked}}
