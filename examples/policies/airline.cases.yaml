# The data is invented. The clock stands at 2027-01-15T10:00:00Z.
policy: airline.yaml
action:
  principal: {id: agent}
  facts: &facts
    user: &user
      membership: regular
      payment_ids: [credit_card_1, credit_card_2, gift_card_1, certificate_1]
    reservation: &trip
      cabin: economy
      origin: AAA
      destination: BBB
      flight_type: one_way
      insurance: false
      passengers: 2
      total_baggages: 2
      created_at: 2027-01-10T09:00:00Z
      changed: false
      legs: [&out {id: F1/2027-02-01, origin: AAA, destination: BBB, status: available}]
    legs: [&later {id: F2/2027-02-02, origin: AAA, destination: BBB, status: available}]

cases:
  - name: booking
    action:
      name: book_reservation
      args: &booking
        cabin: economy
        passengers: [{}, {}]
        payment_methods: [{payment_id: credit_card_1}, {payment_id: certificate_1}]
        total_baggages: 3
        nonfree_baggages: 1
    steps:
      - decide: {}
        want: &allowed {verdict: allowed, cited: []}
      - decide: {args: {<<: *booking, passengers: [{}, {}, {}, {}, {}, {}], nonfree_baggages: 0}}
        want: {verdict: blocked, cited: [max-passengers]}
      - decide: {facts: {<<: *facts, legs: [{<<: *later, status: delayed}]}}
        want: {verdict: blocked, cited: [flight-bookable]}
      - decide: {args: {<<: *booking, payment_methods: [{payment_id: gift_card_9}]}}
        want: {verdict: blocked, cited: [payment-in-profile]}
      - decide: {args: {<<: *booking, payment_methods: [{payment_id: credit_card_1}, {payment_id: credit_card_2}]}}
        want: {verdict: blocked, cited: [payment-mix]}
      - decide: {facts: {<<: *facts, user: {<<: *user, membership: silver}}}
        want: {verdict: blocked, cited: [bag-allowance]}

  - name: changing flights
    action:
      name: update_reservation_flights
      args: &change {reservation_id: R1, cabin: economy, payment_id: gift_card_1}
    steps:
      - decide: {}
        want: *allowed
      - decide: {args: {<<: *change, payment_id: certificate_1}}
        want: {verdict: blocked, cited: [change-payment-type]}
      - decide: {facts: {<<: *facts, legs: [{<<: *later, destination: CCC}]}}
        want: {verdict: blocked, cited: [same-route]}
      - decide: {facts: {<<: *facts, reservation: &basic {<<: *trip, cabin: basic_economy}}}
        want: {verdict: blocked, cited: [basic-economy-fixed]}
      # Basic economy may still change cabin.
      - decide: {facts: {<<: *facts, reservation: *basic, legs: [*out]}}
        want: *allowed

  - name: a round trip stays one
    action: {name: update_reservation_flights, args: *change}
    steps:
      - decide:
          facts:
            user: *user
            reservation: &round
              <<: *trip
              flight_type: round_trip
              legs: [*out, &back {id: F3/2027-02-09, origin: BBB, destination: AAA, status: available}]
            legs: [*later, *back]
        want: *allowed
      - decide: {facts: {<<: *facts, reservation: *round}}
        want: {verdict: blocked, cited: [same-route]}

  - name: bags are added, never removed
    action: {name: update_reservation_baggages}
    steps:
      - decide: {args: &bags {reservation_id: R1, total_baggages: 3, nonfree_baggages: 1, payment_id: gift_card_1}}
        want: *allowed
      - decide: {args: {<<: *bags, nonfree_baggages: 0}}
        want: {verdict: blocked, cited: [bag-allowance]}
      - decide: {args: {<<: *bags, total_baggages: 1, nonfree_baggages: 0}}
        want: {verdict: blocked, cited: [no-bag-removal]}

  - name: passengers change, and their number does not
    action: {name: update_reservation_passengers}
    steps:
      - decide: {args: {reservation_id: R1, passengers: [{}, {}]}}
        want: *allowed
      - decide: {args: {reservation_id: R1, passengers: [{}]}}
        want: {verdict: blocked, cited: [passenger-count]}

  - name: cancelling
    action: {name: cancel_reservation, args: {reservation_id: R1}}
    steps:
      - decide: {}
        want: &too-late {verdict: blocked, cited: [cancel-eligible]}
      - decide: {facts: {reservation: {<<: *trip, insurance: true}}}
        want: *allowed
      - decide: {facts: {reservation: &cancelled {<<: *trip, legs: [{<<: *out, status: cancelled}]}}}
        want: *allowed
      - decide: {facts: {reservation: {<<: *trip, cabin: business, legs: [{<<: *out, status: landed}]}}}
        want: {verdict: blocked, cited: [cancel-flown]}
      - decide: &a-day-old {facts: {reservation: {<<: *trip, created_at: 2027-01-14T10:00:00Z}}}
        want: *allowed
      - advance: 1s
      - decide: *a-day-old
        want: *too-late

  - name: a fact that is missing is asked for, and nothing runs
    steps:
      - decide: {name: cancel_reservation, args: {reservation_id: R1}, facts: {}}
        want: {verdict: blocked, required_context: [facts.reservation]}

  - name: certificates
    action: {name: send_certificate, args: {amount: 200}}
    steps:
      - decide: {facts: {user: &gold {<<: *user, membership: gold}, trips: [*cancelled]}}
        want: *allowed
      - decide: {facts: {user: *user, trips: [*cancelled]}}
        want: {verdict: blocked, cited: [certificate-amount, certificate-eligible]}
      - decide: {facts: {user: *gold, trips: [&delayed {<<: *trip, legs: [{<<: *out, status: delayed}]}]}}
        want: {verdict: blocked, cited: [certificate-amount]}
      - decide: {args: {amount: 100}, facts: {user: *gold, trips: [*delayed]}}
        want: {verdict: blocked, cited: [certificate-after-change]}
      - decide: {args: {amount: 100}, facts: {user: *gold, trips: [{<<: *delayed, changed: true}]}}
        want: *allowed
