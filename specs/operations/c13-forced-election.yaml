format: 1
title: A forced election takes the first live replica, not the longest log
settings: {kafka: 4.2, min-isr: 2}
cases:
  - name: the operator forces it
    events: [crash b3, write, crash b1, crash b2, return b3, elect-unclean, return b2]
    expect:
      no-lost-ack: violated
      availability: {after-events: always}

  - name: the operator waits
    events: [crash b3, write, crash b1, crash b2, return b3, return b1, return b2]
    expect:
      no-lost-ack: holds
      availability: {after-events: always}
