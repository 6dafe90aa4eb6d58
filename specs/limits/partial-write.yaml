format: 1
title: With acks=0, a request that is only partly written is sent again, behind later ones
settings: {kafka: 4.4, rf: 3, acks: 0}
bounds:
  faults: {crash: 1}
cases:
  - name: five in flight
    expect:
      in-order: {verdict: violated, breaks-with: [1 crash]}

  - settings: {max-in-flight: 1}
    expect:
      in-order: holds
