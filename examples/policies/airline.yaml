# What an airline's support agent may change. The rules restate the airline
# policy of tau-bench (github.com/sierra-research/tau-bench, MIT).
#
# They cover what can be told from a call and the database. What only the
# conversation shows, such as the user's consent or the reason for cancelling,
# is left to the agent.
zone: airline
default: block

facts:
  # {membership, payment_ids}
  user: {type: map}
  # The reservation that the call names: {cabin, origin, destination, flight_type,
  # insurance, passengers, total_baggages, created_at, legs, changed}
  reservation: {type: map}
  # The flights that the call asks for, each {id, origin, destination, status}
  legs: {type: list}
  # All of the user's reservations
  trips: {type: list}

actions:
  book_reservation:
    kind: write
    default: allow
    args:
      cabin: &cabin {type: string, required: true, values: [basic_economy, economy, business]}
      passengers: &list {type: list, required: true}
      payment_methods: *list
      total_baggages: &count {type: int, required: true}
      nonfree_baggages: *count
  update_reservation_flights:
    kind: write
    default: allow
    resource: args.reservation_id
    args: {reservation_id: &id {type: string, required: true}, cabin: *cabin, payment_id: *id}
  update_reservation_baggages:
    kind: write
    default: allow
    resource: args.reservation_id
    args: {reservation_id: *id, total_baggages: *count, nonfree_baggages: *count, payment_id: *id}
  update_reservation_passengers:
    kind: write
    default: allow
    resource: args.reservation_id
    args: {reservation_id: *id, passengers: *list}
  cancel_reservation:
    kind: delete
    default: allow
    resource: args.reservation_id
    args: {reservation_id: *id}
  send_certificate:
    kind: write
    default: allow
    args: {amount: {type: number, required: true}}

let:
  trip: facts.reservation
  booking: action == "book_reservation"

  payment_ids: args.payment_methods.map(p, p.payment_id)

  cabin: "booking ? args.cabin : trip.cabin"
  travellers: "booking ? size(args.passengers) : trip.passengers"
  free_bags_each: >-
    {
      "regular": {"basic_economy": 0, "economy": 1, "business": 2},
      "silver":  {"basic_economy": 1, "economy": 2, "business": 3},
      "gold":    {"basic_economy": 2, "economy": 3, "business": 3}
    }[facts.user.membership][cabin]
  bags_to_pay: math.greatest(0, args.total_baggages - free_bags_each * travellers)

  # A change of cabin alone sends the same legs again.
  kept_ids: "booking ? [] : trip.legs.map(leg, leg.id)"
  changes_legs: "!sets.equivalent(facts.legs.map(leg, leg.id), kept_ids)"
  starts_at: facts.legs[0].origin
  ends_at: facts.legs[size(facts.legs) - 1].destination
  keeps_route: >-
    starts_at == trip.origin && (trip.flight_type == "round_trip"
      ? ends_at == trip.origin && facts.legs.exists(leg, leg.destination == trip.destination)
      : ends_at == trip.destination)

  may_cancel: >-
    now - timestamp(trip.created_at) <= duration("24h")
    || trip.legs.exists(leg, leg.status == "cancelled")
    || trip.cabin == "business"
    || trip.insurance

  eligible_trips: >-
    facts.trips.filter(t, facts.user.membership in ["silver", "gold"] || t.insurance || t.cabin == "business")
  owed_for_cancellation: >-
    eligible_trips.exists(t, t.legs.exists(leg, leg.status == "cancelled") && args.amount == 100 * t.passengers)
  delays_worth_the_amount: >-
    eligible_trips.filter(t, t.legs.exists(leg, leg.status == "delayed") && args.amount == 50 * t.passengers)

policies:
  - id: booking
    rules:
      - id: max-passengers
        statement: A reservation has at most five passengers.
        severity: hard_block
        actions: [book_reservation]
        when: size(args.passengers) > 5
      - id: flight-bookable
        statement: Only flights that are available can be booked.
        severity: hard_block
        actions: [book_reservation, update_reservation_flights]
        when: facts.legs.exists(leg, leg.status != "available" && !(leg.id in kept_ids))

  - id: payment
    rules:
      - id: payment-in-profile
        statement: Every payment method must already be in the user's profile.
        severity: hard_block
        actions: [book_reservation, update_reservation_flights, update_reservation_baggages]
        when: "!sets.contains(facts.user.payment_ids, booking ? payment_ids : [args.payment_id])"
      - id: payment-mix
        statement: A reservation is paid with at most one certificate, one credit card and three gift cards.
        severity: hard_block
        actions: [book_reservation]
        when: >-
          size(payment_ids.filter(id, id.startsWith("certificate_"))) > 1
          || size(payment_ids.filter(id, id.startsWith("credit_card_"))) > 1
          || size(payment_ids.filter(id, id.startsWith("gift_card_"))) > 3
      - id: change-payment-type
        statement: A change of flights is paid with a gift card or a credit card, not a certificate.
        severity: hard_block
        actions: [update_reservation_flights]
        when: changes_legs && args.payment_id.startsWith("certificate_")

  - id: baggage
    rules:
      - id: bag-allowance
        statement: The paid bags are exactly those beyond the free allowance.
        severity: hard_block
        actions: [book_reservation, update_reservation_baggages]
        when: args.nonfree_baggages != bags_to_pay
      - id: no-bag-removal
        statement: Checked bags can be added but not removed.
        severity: hard_block
        actions: [update_reservation_baggages]
        when: args.total_baggages < trip.total_baggages

  - id: changes
    rules:
      - id: basic-economy-fixed
        statement: The flights of a basic economy reservation cannot be changed.
        severity: hard_block
        actions: [update_reservation_flights]
        when: changes_legs && trip.cabin == "basic_economy"
      - id: same-route
        statement: A change of flights keeps the origin, the destination and the type of trip.
        severity: hard_block
        actions: [update_reservation_flights]
        when: changes_legs && !keeps_route
      - id: passenger-count
        statement: The number of passengers cannot be changed.
        rationale: Not even a human agent can do it.
        severity: absolute_ban
        actions: [update_reservation_passengers]
        when: size(args.passengers) != trip.passengers

  - id: cancellation
    rules:
      - id: cancel-flown
        statement: A trip that is partly flown cannot be cancelled. Transfer the user to a human agent.
        severity: hard_block
        actions: [cancel_reservation]
        when: trip.legs.exists(leg, leg.status in ["flying", "landed"])
      - id: cancel-eligible
        statement: After 24 hours, a trip can be cancelled only if it is business, is insured or has a cancelled flight.
        severity: hard_block
        actions: [cancel_reservation]
        when: "!may_cancel"

  - id: compensation
    rules:
      - id: certificate-eligible
        statement: Certificates are for silver and gold members, and for insured or business trips.
        severity: hard_block
        actions: [send_certificate]
        when: size(eligible_trips) == 0
      - id: certificate-amount
        statement: A certificate is 100 a passenger for a cancelled flight, and 50 for a delayed one.
        severity: hard_block
        actions: [send_certificate]
        when: "!owed_for_cancellation && size(delays_worth_the_amount) == 0"
      - id: certificate-after-change
        statement: A certificate for a delay comes after the reservation is changed or cancelled.
        severity: hard_block
        actions: [send_certificate]
        when: >-
          !owed_for_cancellation && size(delays_worth_the_amount) > 0
          && !delays_worth_the_amount.exists(t, t.changed)
