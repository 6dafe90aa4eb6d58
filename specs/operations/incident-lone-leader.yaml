format: 1
title: With min.isr 1, a leader that is left alone by maintenance must not lose power
settings: {min-isr: 1}
cases:
  - name: it loses power
    events: [restart b2, restart b3, write, power-loss b1]
    expect:
      no-lost-ack: violated

  - name: it crashes
    events: [restart b2, restart b3, write, crash b1]
    expect:
      no-lost-ack: holds
