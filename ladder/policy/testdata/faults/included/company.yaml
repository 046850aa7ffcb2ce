include: [../includes.yaml]
targets: {support: {members: [jo]}}
policies:
  - id: company
    rules: [{id: cap, statement: S., severity: hard_blok}]
