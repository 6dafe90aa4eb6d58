format: 1
title: Up to 4.2, a last leader that returns first with a new disk is elected over a clean replica
settings: {min-isr: 2}
events: [lag b3, crash b3, write, restart b2, disk-loss b1, return b1, return b2, return b3]
cases:
  - name: Kafka 4.2
    settings: {kafka: 4.2}
    expect:
      no-lost-ack: violated
      availability: {after-events: always}

  - name: Kafka 4.2 without ELR
    settings: {kafka: 4.2, elr: false}
    expect:
      no-lost-ack: violated

  - name: Kafka 4.3
    settings: {kafka: 4.3}
    expect:
      no-lost-ack: holds
      availability: {after-events: always}
