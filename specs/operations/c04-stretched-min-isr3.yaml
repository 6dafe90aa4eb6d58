format: 1
title: RF 4 as 2+2 with min.isr 3 keeps its records when a site fails, and stops writes instead
settings: {kafka: 4.2, min-isr: 3, zones: [a, a, b, b], controllers: [a, b, c]}
cases:
  - name: the link fails, then a site loses power
    events: [zone-split a b, zone-power-loss a]
    expect:
      no-lost-ack: holds
      availability: {zones-down: 0, after-events: never}

  - name: min.isr is then lowered
    events: [zone-power-loss a, set min-isr=2]
    expect:
      availability: {after-events: always}
