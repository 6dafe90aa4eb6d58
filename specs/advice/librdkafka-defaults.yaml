format: 1
title: librdkafka duplicates by default, since its idempotence is off
settings: {kafka: 4.4, rf: 3, min-isr: 2, client: librdkafka}
bounds:
  faults: {drop: 1}
cases:
  - name: nothing set
    expect:
      no-duplicate:
        verdict: violated
        breaks-with: [1 drop]

  # An error on another partition renumbers the retry: https://github.com/confluentinc/librdkafka/issues/4953
  - name: idempotence on
    settings: {idempotence: true}
    expect:
      no-duplicate:
        verdict: violated
        breaks-with: [1 drop]
