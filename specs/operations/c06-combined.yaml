format: 1
title: Of three combined nodes two can stop cleanly, but not crash
settings: {kafka: 4.2, min-isr: 1, controllers: combined}
cases:
  - name: two crash
    events: [crash b2, crash b3]
    expect:
      no-lost-ack: holds
      availability: {brokers-down: 1, no-quorum: true, after-events: never}

  - name: two stop cleanly
    events: [restart b2, restart b3]
    expect:
      no-lost-ack: holds
      availability: {after-events: always}
