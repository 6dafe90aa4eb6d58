format: 1
title: RF 4 as 2+2 with min.isr 2 acknowledges in one site alone once the link fails
settings: {kafka: 4.2, min-isr: 2, zones: [a, a, b, b], controllers: [a, b, c]}
cases:
  - name: the link fails, then a site loses power
    events: [zone-split a b, zone-power-loss a]
    expect:
      no-lost-ack: violated

  - name: only the link fails
    events: [zone-split a b]
    expect:
      no-lost-ack: holds
      availability: {after-events: always}

  - name: only the power fails
    events: [zone-power-loss a]
    expect:
      no-lost-ack: holds
      availability: {after-events: always}
