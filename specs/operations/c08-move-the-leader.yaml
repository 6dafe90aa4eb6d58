format: 1
title: A reassignment that removes the leader loses acks=1 records without any fault
settings: {kafka: 4.2, min-isr: 2}
events: ["reassign 4,2,3"]
cases:
  - name: acks=1
    settings: {acks: 1}
    expect:
      no-lost-ack: violated
      availability: {after-events: always}

  - name: acks=all
    expect:
      no-lost-ack: holds
      availability: {after-events: always}
