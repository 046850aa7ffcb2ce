package main

import "testing"

func TestCover(t *testing.T) {
	cases := write(t, "c.yaml", `
action: {session: s, name: pay, principal: {id: me}}
policy:
  zone: z
  default: allow
  ask: {behavior: hold}
  actions:
    pay:
      guards:
        - {require: args.n != 7, name: both}
        - {require: args.n < 1000, name: passes}
        - {require: args.absent > 0, when: args.n == 9, name: undecided}
        - {require: "false", name: idle, mode: disabled}
        - {approval: {}, when: args.n == 3}
  playbooks:
    book: {tasks: [{id: t, action: pay, guards: [{require: args.n > 0, name: task}]}]}
  policies:
    - id: p
      rules:
        - {id: both, statement: S., severity: hard_block, when: args.n == 2}
        - {id: always, statement: S., severity: informative, when: args.n >= 0}
        - {id: never, statement: S., severity: hard_block, when: args.n > 100}
        - {id: erring, statement: S., severity: allow, when: args.n.x > 1}
        - {id: plain, statement: S., severity: allow}
        - {id: asks, statement: S., severity: hard_block, when: args.n == 4, assess: "Is it fair?"}
    - {id: watched, mode: monitor, rules: [{id: watched, statement: S., severity: hard_block, when: args.n == 1}]}
    - {id: "off", mode: disabled, rules: [{id: idle, statement: S., severity: hard_block}]}
cases:
  - name: one
    steps:
      - {decide: {args: {n: 1}, playbook: book}, want: {verdict: allowed}}
      - decide: {args: {n: 0}, playbook: book}
      - decide: {args: {n: 2}}
      - decide: {args: {n: 3}}
      - decide: {args: {n: 4}}
      - decide: {args: {n: 9}}
  - name: another policy with the same guards
    with: {default: block}
    steps: [{decide: {args: {n: 7}}, want: {rule: both}}]
`)
	const want = `Never true (a rule never fired, a guard never objected):
  z: rule never
  z: rule erring
  z: guard passes, at actions.pay.guards[1]
  z: guard undecided, at actions.pay.guards[2]
Never false (a rule's condition never failed, a guard never passed):
  z: rule always
  z: rule erring
  z: guard undecided, at actions.pay.guards[2]
7 of 12 rules and guards covered
2 passed, 0 failed
`
	rungs(t, "", "test", "-cover", cases).expect(exitOK, want)
}

func TestTheExamplesAreCovered(t *testing.T) {
	rungs(t, "", "test", "-cover", "../../examples/policies/shop.cases.yaml", "../../examples/policies/airline.cases.yaml").
		expect(exitOK, "23 of 23 rules and guards covered")
}
