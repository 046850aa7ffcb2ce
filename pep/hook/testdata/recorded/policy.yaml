zone: deploys
default: allow
ask: {behavior: hold}

facts:
  ticket_approved:
    type: bool
    ask: Is the change ticket approved?
    about: args.ticket
    evidence:
      - {from: "mcp_*get_ticket", about: args.id, value: result.approved}
  tests_pass:
    type: bool
    ask: Do the tests pass?
    about: session
    evidence:
      - {from: Bash, when: args.command == "./t.sh", about: session, value: result.stdout.contains("PASS")}
      - {from: run_shell_command, when: args.command == "./t.sh", about: session, value: result.stdout.contains("PASS")}

policies:
  - id: deploys
    rules:
      - id: approved-ticket
        statement: A deploy needs an approved ticket.
        severity: hard_block
        actions: ["mcp_*deploy"]
        when: "!facts.ticket_approved"
      - id: tested
        statement: Tag only tested work.
        severity: hard_block
        kinds: [execute]
        when: effect.program == "git" && "tag" in effect.operands && !facts.tests_pass
