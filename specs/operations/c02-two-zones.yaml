format: 1
title: With replicas 2+1, a power loss in the larger zone stops writes, and loses records if the third was out
settings: {kafka: 4.2, min-isr: 2, zones: [a, a, b]}
cases:
  - name: all in sync
    events: [zone-power-loss a]
    expect:
      no-lost-ack: holds
      availability: {zones-down: 0, after-events: never}

  - name: the third replica was out
    events: [lag b3, zone-power-loss a]
    expect:
      no-lost-ack: violated
      availability: {after-events: never}
