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

policies:
  - id: deploys
    rules:
      - id: approved-ticket
        statement: A deploy needs an approved ticket.
        severity: hard_block
        actions: ["mcp_*deploy"]
        when: "!facts.ticket_approved"
