zone: coding
default: allow
facts:
  tests_pass:
    type: bool
    about: session
    evidence:
      - {from: run_tests, value: result.passed}
      - {from: edit, at: start, value: "false"}
policies:
  - id: pushing
    rules:
      - id: tests-pass
        statement: The tests must have passed since the last edit.
        severity: hard_block
        actions: [push]
        when: "!facts.tests_pass"
