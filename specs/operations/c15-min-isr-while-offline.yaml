format: 1
title: Changing min.isr while a partition has no leader leaves it offline after every broker is back
settings: {kafka: 4.2, min-isr: 2}
cases:
  - name: min.isr is changed
    events: [restart b3, restart b2, restart b1, set min-isr=1, return]
    expect:
      no-lost-ack: holds
      availability: {after-events: never}

  - name: it is left alone
    events: [restart b3, restart b2, restart b1, return]
    expect:
      no-lost-ack: holds
      availability: {after-events: always}

  - name: an election is forced
    events: [restart b3, restart b2, restart b1, set min-isr=1, return, elect-unclean]
    expect:
      no-lost-ack: violated
      availability: {after-events: always}
