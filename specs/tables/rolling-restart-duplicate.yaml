format: 1
title: Even a careful rolling restart can write a record twice, unless one request is in flight
settings: {kafka: 4.4, min-isr: 2}
events: [roll careful]
cases:
  - name: five in flight
    expect: {no-duplicate: violated}

  - name: one in flight
    settings: {max-in-flight: 1}
    expect: {no-duplicate: holds}
