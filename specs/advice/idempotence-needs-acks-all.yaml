format: 1
title: Idempotence needs acks=all
settings: {kafka: 4.4, rf: 3, min-isr: 2}
cases:
  # Asked for, it makes the client refuse to start.
  - settings: {acks: 1, idempotence: true}
    expect:
      refusal: idempotence needs acks=all

  - settings: {acks: 0, idempotence: true}
    expect:
      refusal: idempotence needs acks=all

  # Left unset, it is silently switched off.
  - settings: {acks: 1}
    expect:
      warning: idempotence is off

  - settings: {acks: 0}
    expect:
      warning: idempotence is off
