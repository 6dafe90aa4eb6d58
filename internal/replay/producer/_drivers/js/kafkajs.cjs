// Drives KafkaJS.
const { AsyncLocalStorage } = require("node:async_hooks");
const readline = require("node:readline");
const { Kafka, logLevel, Partitioners } = require("kafkajs");

/** @param {string} name */
const setting = (name) => Number(process.env[name]);
const pause = setting("PAUSE_MS");
const idempotent = process.env.IDEMPOTENCE === "true";

/** A timer of this length is a record's retry. It fires when the driver is told so. */
const HELD = 7_654_321;
/** @type {AsyncLocalStorage<string>} */
const sending = new AsyncLocalStorage();
/** @type {Map<string | undefined, () => void>} */
const retries = new Map();
const startTimer = setTimeout;
Object.assign(globalThis, {
  /** @type {(fire: () => void, delay?: number) => unknown} */
  setTimeout: (fire, delay) => (delay === HELD ? retries.set(sending.getStore(), fire) : startTimer(fire, delay)),
});

// It then asks the broker with the lowest id for metadata, where no request is held.
Math.random = () => 0.999;

const producer = new Kafka({
  brokers: [String(process.env.BOOTSTRAP)],
  requestTimeout: setting("REQUEST_TIMEOUT_MS"),
  connectionTimeout: 30_000,
  logLevel: logLevel.NOTHING,
}).producer({
  idempotent,
  maxInFlightRequests: idempotent ? undefined : setting("MAX_IN_FLIGHT"),
  metadataMaxAge: pause,
  createPartitioner: Partitioners.DefaultPartitioner,
  retry: { retries: setting("RETRIES"), initialRetryTime: HELD, maxRetryTime: HELD, factor: 0, multiplier: 1 },
});

/** @param {string} message */
async function send(message) {
  const [topic, partition, value] = message.split(" ");
  const messages = [{ partition: Number(partition), value }];
  try {
    const [written] = await producer.send({ topic, messages, acks: setting("ACKS"), timeout: setting("REQUEST_TIMEOUT_MS") });
    console.log("acked", message, written?.baseOffset ?? "-1");
  } catch (error) {
    console.log("failed", message, error instanceof Error ? error.name : "Error");
  }
}

async function main() {
  await producer.connect();
  // It refreshes its metadata only when it has something to send.
  setInterval(() => producer.sendBatch({ topicMessages: [] }).catch(console.error), pause).unref();
  console.log("ready");
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const [verb, ...words] = line.split(" ");
    const message = words.join(" ");
    if (verb === "send") {
      void sending.run(message, send, message);
    } else if (verb === "retry") {
      sending.run(message, retries.get(message) ?? (() => {}));
      retries.delete(message);
    }
  }
}

void main();
