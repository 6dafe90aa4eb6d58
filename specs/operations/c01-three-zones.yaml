format: 1
title: Three zones, each with a replica and a voter, outlast the loss of any one
settings: {kafka: 4.2, min-isr: 2, zones: [a, b, c], controllers: [a, b, c]}
bounds: {max-faults: 1, faults: [zone-loss, zone-partition]}
cases:
  - name: acks=all
    expect:
      no-lost-ack: holds
      availability: {zones-down: 1}

  - name: the other zone faults
    bounds: {records: 1, faults: [zone-crash, zone-power-loss, zone-split]}
    expect:
      no-lost-ack: holds

  - name: a zone is cut off
    events: [zone-partition]
    bounds: {max-faults: 0}
    expect:
      no-lost-ack: holds
      availability: {after-events: always}

  - name: acks=1
    settings: {acks: 1}
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with: [1 zone-partition, 1 zone-loss]
