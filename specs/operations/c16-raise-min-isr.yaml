format: 1
title: Raising min.isr can lose a record, since the controller obeys it before the leader does
settings: {kafka: 4.2}
cases:
  - name: from 1 to 2
    settings: {min-isr: 1}
    events: [set min-isr=2, partition b1, return b1]
    expect:
      no-lost-ack: violated
      availability: {after-events: always}

  - name: from 1 to 2, once the leader knows
    settings: {min-isr: 1}
    events: [set min-isr=2, healthy, partition b1, return b1]
    expect:
      no-lost-ack: holds

  - name: 1 throughout
    settings: {min-isr: 1}
    events: [partition b1, return b1]
    expect:
      no-lost-ack: holds

  - name: 2 throughout
    settings: {min-isr: 2}
    events: [partition b1, return b1]
    expect:
      no-lost-ack: holds
