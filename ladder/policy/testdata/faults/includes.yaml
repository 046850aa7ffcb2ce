zone: shop
include: [included/company.yaml, included/absent.yaml, ../../outside.yaml, /etc/company.yaml, includes.yaml]
targets: {support: {roles: [support]}}
policies:
  - id: own
    rules: [{id: cap, statement: S., severity: allow, targets: [perhaps-in-the-absent-file]}]
