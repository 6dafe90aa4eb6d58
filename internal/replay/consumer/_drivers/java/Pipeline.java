import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Drives Kafka's own consumer and producer. */
public class Pipeline {
    static KafkaConsumer<String, String> consumer;
    static KafkaProducer<String, String> producer;
    static boolean transactional;
    static boolean begun;

    public static void main(String[] args) throws Exception {
        System.out.println("= ok");
        var input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null; ) {
            var words = List.of(line.split(" "));
            try {
                System.out.println("= ok" + call(words.get(0), words.subList(1, words.size())));
            } catch (Exception e) {
                e.printStackTrace();
                System.out.println("= error " + (e.getCause() == null ? e : e.getCause()).getClass().getSimpleName());
            }
        }
    }

    @SuppressWarnings("removal")
    static String call(String verb, List<String> args) throws Exception {
        var results = new StringBuilder();
        switch (verb) {
            case "subscribe":
                consumer = new KafkaConsumer<>(consumerProperties(), new StringDeserializer(), new StringDeserializer());
                consumer.subscribe(List.of(env("INPUT")));
                break;
            case "poll":
                consumer.poll(Duration.ofMillis(20)).forEach(r -> results.append(" " + r.partition() + ":" + r.offset() + ":" + r.value()));
                break;
            case "write":
                begin();
                producer.send(new ProducerRecord<>(env("OUTPUT"), 0, null, args.get(0))).get();
                break;
            case "commit":
                consumer.commitSync(offsets(args));
                break;
            case "init":
                producer = newProducer(args.get(0));
                transactional = true;
                begun = false;
                producer.initTransactions();
                break;
            case "discard":
                producer.close(Duration.ZERO);
                break;
            case "offsets":
                begin();
                boolean metadata = Boolean.parseBoolean(env("GROUP_METADATA"));
                producer.sendOffsetsToTransaction(offsets(args), metadata ? consumer.groupMetadata() : new ConsumerGroupMetadata(env("GROUP")));
                break;
            case "end":
                if (begun && args.get(0).equals("commit")) {
                    producer.commitTransaction();
                } else if (begun) {
                    producer.abortTransaction();
                }
                begun = false;
                break;
            case "committed":
                consumer.committed(consumer.assignment()).forEach((at, o) -> results.append(o == null ? "" : " " + at.partition() + ":" + o.offset()));
                break;
            case "seek":
                var targets = offsets(args);
                targets.keySet().retainAll(consumer.assignment());
                targets.forEach(consumer::seek);
                break;
            case "close":
                consumer.close();
                break;
            default:
                throw new UnsupportedOperationException(verb);
        }
        return results.toString();
    }

    static void begin() {
        if (producer == null) {
            producer = newProducer(null);
        } else if (transactional && !begun) {
            producer.beginTransaction();
            begun = true;
        }
    }

    static Map<TopicPartition, OffsetAndMetadata> offsets(List<String> args) {
        var offsets = new HashMap<TopicPartition, OffsetAndMetadata>();
        for (String arg : args) {
            String[] parts = arg.split(":");
            offsets.put(new TopicPartition(env("INPUT"), Integer.parseInt(parts[0])), new OffsetAndMetadata(Long.parseLong(parts[1])));
        }
        return offsets;
    }

    static Properties consumerProperties() {
        var p = common();
        p.put("group.id", env("GROUP"));
        p.put("group.protocol", env("PROTOCOL").equals("consumer") ? "consumer" : "classic");
        if (!env("PROTOCOL").equals("consumer")) {
            String assignor = env("PROTOCOL").equals("eager") ? "RangeAssignor" : "CooperativeStickyAssignor";
            p.put("partition.assignment.strategy", "org.apache.kafka.clients.consumer." + assignor);
            p.put("session.timeout.ms", env("SESSION_MS"));
            p.put("heartbeat.interval.ms", env("TIMER_MS"));
        }
        p.put("enable.auto.commit", String.valueOf(env("COMMIT").equals("auto")));
        p.put("auto.commit.interval.ms", env("TIMER_MS"));
        p.put("auto.offset.reset", env("RESET"));
        p.put("isolation.level", env("ISOLATION"));
        p.put("max.poll.interval.ms", "600000");
        p.put("max.poll.records", "3");
        p.put("fetch.max.wait.ms", "20");
        return p;
    }

    static KafkaProducer<String, String> newProducer(String transactionalId) {
        var p = common();
        if (transactionalId != null) {
            p.put("transactional.id", transactionalId);
            p.put("transaction.timeout.ms", env("TRANSACTION_MS"));
        }
        for (String key : List.of("max.block.ms", "request.timeout.ms", "delivery.timeout.ms")) {
            p.put(key, env("CALL_MS"));
        }
        p.put("linger.ms", "0");
        return new KafkaProducer<>(p, new StringSerializer(), new StringSerializer());
    }

    static Properties common() {
        var p = new Properties();
        p.put("bootstrap.servers", env("BOOTSTRAP"));
        p.put("client.id", env("CLIENT_ID"));
        for (String key : List.of("retry.backoff.ms", "retry.backoff.max.ms", "reconnect.backoff.ms", "reconnect.backoff.max.ms")) {
            p.put(key, "20");
        }
        p.put("enable.metrics.push", "false");
        return p;
    }

    static String env(String name) {
        return System.getenv(name);
    }
}
