format: 1
title: What a known bug of the client can break is never said to hold
settings: {kafka: 4.4, rf: 3, min-isr: 2, acks: all, idempotence: true}
bounds: {max-faults: 1}
cases:
  - settings: {client: "franz-go:1.19"}
    expect:
      no-lost-ack: {verdict: unknown, depends-on: [client]}
      warning: https://github.com/twmb/franz-go/issues/1484

  - settings: {client: "franz-go:1.22.1"}
    bounds: {faults: {drop: 1}}
    expect:
      no-lost-ack: {verdict: unknown, depends-on: [client]}
      no-duplicate: {verdict: violated, breaks-with: [1 drop]}

  - settings: {client: "franz-go:1.22.2"}
    expect:
      no-lost-ack: holds
      no-duplicate: holds
