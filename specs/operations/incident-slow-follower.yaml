format: 1
title: A slow follower, a crash and a lost disk lose an acknowledged record, with ELR too
settings: {min-isr: 2}
events: [lag b2, crash b1, disk-loss b3]
cases:
  - settings: {kafka: 3.9}
    expect:
      no-lost-ack: violated

  - settings: {kafka: 4.2}
    expect:
      no-lost-ack: violated
