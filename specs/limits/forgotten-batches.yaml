format: 1
title: A restarted broker forgets all but a producer's last batch, so idempotence duplicates
settings: {kafka: 4.4, rf: 3, min-isr: 2, acks: all, idempotence: true, fresh-producer: false}
bounds:
  faults: {crash: 2}
cases:
  - name: RF 3
    expect:
      no-duplicate:
        verdict: violated
        breaks-with: [2 crashes]

  - name: RF 1
    settings: {rf: 1, min-isr: 1}
    expect:
      no-duplicate:
        verdict: violated
        breaks-with: [1 crash]

  # With one request in flight, the only batch that can be retried is the last.
  - name: RF 3, one in flight
    settings: {max-in-flight: 1}
    expect:
      no-duplicate: holds

  - name: RF 1, one in flight
    settings: {rf: 1, min-isr: 1, max-in-flight: 1}
    expect:
      no-duplicate: holds
