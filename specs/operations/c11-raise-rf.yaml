format: 1
title: Raising RF 1 to 3 under min.isr 2 refuses writes until a new replica joins
settings: {kafka: 4.2, rf: 1, min-isr: 2}
cases:
  - name: the new replicas join
    events: ["reassign 1,2,3"]
    expect:
      no-lost-ack: holds
      availability: {after-events: always}

  - name: they have yet to join
    events: [restart b2, restart b3, "reassign 1,2,3"]
    expect:
      no-lost-ack: holds
      availability: {after-events: never}
