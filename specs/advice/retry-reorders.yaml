format: 1
title: Without idempotence, a retry falls behind a later record
settings: {kafka: 4.4, rf: 3, min-isr: 2, acks: all, idempotence: false}
bounds:
  faults: {crash: 1}
cases:
  - name: five in flight
    settings: {max-in-flight: 5}
    expect:
      in-order:
        verdict: violated
        breaks-with: [1 crash]

  - name: one in flight
    settings: {max-in-flight: 1}
    expect:
      in-order: holds

  # This client counts per connection, so B can go to the new leader while A is open at the old.
  - name: one in flight with librdkafka
    settings: {max-in-flight: 1, client: librdkafka}
    expect:
      in-order:
        verdict: violated
        breaks-with: [1 crash]
