# What an airline's support agent must have looked up before it writes. The tools
# are those of tau-bench (github.com/sierra-research/tau-bench, MIT). The rules
# need no database, only the results of the conversation's earlier calls.
zone: airline
default: allow
mode: monitor

facts:
  payment_ids:
    type: list
    about: session
    keep: all
    evidence: [{from: get_user_details, value: "result.payment_methods.map(id, id)"}]
  reservations_read:
    type: list
    about: session
    keep: all
    evidence: [{from: get_reservation_details, value: result.reservation_id}]

let:
  paid_with: 'action == "book_reservation" ? args.payment_methods.map(p, p.payment_id) : [args.payment_id]'

policies:
  - id: look-first
    rules:
      - id: payment-shown
        statement: Pay only with a method that a look-up of the user has shown.
        severity: hard_block
        actions: [book_reservation, update_reservation_flights, update_reservation_baggages]
        when: "!sets.contains(facts.payment_ids, paid_with)"
      - id: reservation-read
        statement: Read a reservation before you change it.
        severity: hard_block
        actions: ["update_reservation_*", cancel_reservation]
        when: "!(args.reservation_id in facts.reservations_read)"
