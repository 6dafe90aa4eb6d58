format: 1
title: Without controllers writes go on, until any member of the ISR stops
settings: {kafka: 4.2, min-isr: 2}
cases:
  - name: all controllers stop
    events: [crash controllers]
    expect:
      no-lost-ack: holds
      availability: {after-events: always}

  - name: then a follower crashes
    events: [crash controllers, write, crash follower]
    expect:
      no-lost-ack: holds
      availability: {after-events: never}
