format: 1
title: The Python clients keep one batch open, so a restarted broker recognises every retry
settings: {kafka: 4.4, rf: 1, min-isr: 1, idempotence: true}
bounds:
  faults: {drop: 1, crash: 1}
cases:
  - settings: {client: aiokafka}
    expect:
      no-lost-ack: holds
      no-duplicate: holds
      in-order: holds

  - settings: {client: kafka-python}
    expect:
      no-lost-ack: holds
      no-duplicate: holds
      in-order: holds
