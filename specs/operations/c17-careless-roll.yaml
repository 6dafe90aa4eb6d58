format: 1
title: With unclean election on, a rolling restart that does not wait for the ISR loses records, unless the ELR is used
settings: {kafka: 4.2, min-isr: 2, unclean-election: true, elr: false}
events: [roll careless]
cases:
  - name: careless
    expect:
      no-lost-ack: violated
      availability: {after-events: always}

  # The broker that came back last is in the ELR, which the controller tries first.
  - name: careless, with ELR
    settings: {elr: true}
    expect:
      no-lost-ack: holds

  - name: careless, with ELR and min.isr 1
    settings: {elr: true, min-isr: 1}
    expect:
      no-lost-ack: violated

  - name: careless, without unclean election
    settings: {unclean-election: false}
    expect:
      no-lost-ack: holds

  - name: as Strimzi does it
    events: [roll strimzi]
    expect:
      no-lost-ack: holds
      availability: {after-events: always}
