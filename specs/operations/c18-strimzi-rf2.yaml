format: 1
title: Strimzi restarts a broker of an RF 2, min.isr 2 partition regardless, and writes pause
settings: {kafka: 4.2, rf: 2, min-isr: 2}
cases:
  - name: the whole roll
    events: [roll strimzi]
    expect:
      no-lost-ack: holds
      availability: {after-events: always}

  - name: during one restart
    events: [restart]
    expect:
      availability: {after-events: never}
