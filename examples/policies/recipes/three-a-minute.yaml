zone: messaging
default: allow
actions:
  send_sms:
    guards: [{policy: three-a-minute}]
reusable:
  three-a-minute:
    budget: {limit: 3, per: principal.id, window: 60s}
