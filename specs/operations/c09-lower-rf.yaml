format: 1
title: Up to 3.7, lowering the replication factor can leave an ISR of one
settings: {rf: 5, min-isr: 2}
events: [restart b4, restart b5, "reassign 3,4,5", power-loss b3]
cases:
  - name: Kafka 3.7
    settings: {kafka: 3.7}
    expect:
      no-lost-ack: violated
      availability: {after-events: never}

  - name: Kafka 3.8
    settings: {kafka: 3.8}
    events: [restart b4, restart b5, "reassign 3,4,5", power-loss b3, return b4, return b5]
    expect:
      no-lost-ack: holds
      availability: {after-events: always}
