format: 1
title: KafkaJS gives a failed batch's sequence to the next, which is acknowledged and not stored
settings: {kafka: 4.4, rf: 3, min-isr: 2, acks: all, client: kafkajs}
bounds:
  faults: {drop: 1}
cases:
  - name: idempotent
    settings: {idempotence: true}
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with: [1 drop]
      no-duplicate:
        verdict: violated
        breaks-with: [1 drop]

  # A record that waits for its retry holds back no other.
  - name: not idempotent, one in flight
    settings: {idempotence: false, max-in-flight: 1}
    expect:
      no-lost-ack: holds
      in-order:
        verdict: violated
        breaks-with: [1 drop]
