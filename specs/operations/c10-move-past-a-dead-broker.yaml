format: 1
title: From 3.8 to 4.2, a dead broker that is to stay keeps a reassignment from completing
settings: {min-isr: 2}
events: [lose b3, "reassign 2,3,4"]
cases:
  - name: Kafka 4.2
    settings: {kafka: 4.2}
    expect:
      no-lost-ack: holds
      availability: {after-events: always}

  - name: Kafka 4.3
    settings: {kafka: 4.3}
    expect:
      no-lost-ack: holds
      availability: {after-events: always}

  # b1 is still a replica only if the move has not completed. On 4.2 it can only before b3 is fenced.
  - name: Kafka 4.2, and then b2 is lost too
    settings: {kafka: 4.2}
    events: [lose b3, "reassign 2,3,4", lose b2]
    expect:
      availability: {after-events: sometimes}

  - name: Kafka 4.3, and then b2 is lost too
    settings: {kafka: 4.3}
    events: [lose b3, "reassign 2,3,4", lose b2]
    expect:
      availability: {after-events: never}
