format: 1
title: An idempotent librdkafka can lose and duplicate records where Java's client does not
settings: {kafka: 4.4, rf: 3, min-isr: 2, acks: all, client: librdkafka, idempotence: true}
cases:
  # It takes the ack of a batch for those before it, which the leader need not have.
  - name: a fresh producer
    bounds: {faults: {rebalance: 1}}
    expect:
      no-lost-ack: {verdict: violated, breaks-with: [1 rebalance]}

  - name: an established producer is safe from that
    settings: {fresh-producer: false}
    bounds: {max-faults: 1}
    expect:
      no-lost-ack: holds

  - name: so is one request in flight
    settings: {max-in-flight: 1}
    bounds: {faults: {rebalance: 1}}
    expect:
      no-lost-ack: holds

  - name: an expired batch renumbers the others
    bounds: {faults: {expire: 1}}
    expect:
      no-duplicate: {verdict: violated, breaks-with: [1 expire]}

  - name: a change of leader uses up no retry
    settings: {idempotence: false, retries: 0}
    bounds: {faults: {rebalance: 1}}
    expect:
      no-duplicate: {verdict: violated, breaks-with: [1 rebalance]}

  - name: up to Kafka 2.4, it stops if a retry meets a leader that has forgotten it
    settings: {kafka: 2.4, rf: 1, min-isr: 1}
    bounds: {records: 1, faults: {disk-loss: 1}}
    expect:
      producer-survives: {verdict: violated, breaks-with: [1 disk-loss]}
