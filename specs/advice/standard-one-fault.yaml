format: 1
title: The standard setup survives any one fault, except for the order of a new producer's first batches
settings: {kafka: 4.4, rf: 3, min-isr: 2, acks: all, idempotence: true}
bounds: {max-faults: 1}
cases:
  - name: five in flight
    expect:
      no-lost-ack: holds
      no-duplicate: holds
      in-order:
        verdict: violated
        breaks-with: [1 rebalance, 1 restart, 1 crash, 1 partition, 1 power-loss, 1 disk-loss]

  - name: an established producer
    settings: {fresh-producer: false}
    expect: &all-hold
      no-lost-ack: holds
      no-duplicate: holds
      in-order: holds

  - name: one in flight
    settings: {max-in-flight: 1}
    expect: *all-hold
