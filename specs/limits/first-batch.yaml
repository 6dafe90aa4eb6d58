format: 1
title: A new producer's first batches can be reordered in spite of idempotence
# A leader that does not know the producer accepts any sequence number (KAFKA-15591).
settings: {kafka: 4.4, rf: 3, min-isr: 2, acks: all, idempotence: true, fresh-producer: true}
bounds:
  faults: {drop: 1, crash: 1}
cases:
  - name: five in flight
    expect:
      no-duplicate:
        verdict: violated
        breaks-with: [1 drop + 1 crash]
      in-order:
        verdict: violated
        breaks-with: [1 crash]

  - name: one in flight
    settings: {max-in-flight: 1}
    expect:
      no-duplicate: holds
      in-order: holds
