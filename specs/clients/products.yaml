format: 1
title: Quarkus and Logstash send a record anew when their library has given it up
settings: {kafka: 4.4, rf: 3, min-isr: 2, acks: all}
bounds:
  faults: {expire: 1}
cases:
  - settings: {client: quarkus, retries: 3}
    expect:
      no-duplicate: {verdict: violated, breaks-with: [1 expire]}

  - settings: {client: quarkus, retries: 1}
    bounds: {faults: {drop: 2}}
    expect:
      no-duplicate: {verdict: violated, breaks-with: [2 drops]}

  - name: Quarkus does not with unlimited retries
    settings: {client: quarkus}
    expect:
      no-duplicate: holds

  - settings: {client: logstash}
    expect:
      no-duplicate: {verdict: violated, breaks-with: [1 expire]}
      no-gap: holds
