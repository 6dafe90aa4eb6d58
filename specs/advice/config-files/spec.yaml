format: 1
title: The standard setup, read from its config files
files: [producer.properties, server.properties]
settings: {kafka: 4.4}
bounds: {max-faults: 1}
expect:
  no-lost-ack: holds
  no-duplicate: holds
  in-order: violated # The producer may be new.
  availability: {brokers-down: 1}
