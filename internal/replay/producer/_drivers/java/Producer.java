import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Drives Kafka's own client. */
public class Producer {
    public static void main(String[] args) throws Exception {
        var producer = new KafkaProducer<>(properties(), new StringSerializer(), new StringSerializer());
        System.out.println("ready");
        var input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null; ) {
            String[] words = line.split(" ");
            String message = line.substring(words[0].length());
            if (words[0].equals("send")) {
                producer.send(new ProducerRecord<>(words[1], Integer.valueOf(words[2]), null, words[3]), (written, error) ->
                    System.out.println(error == null
                        ? "acked" + message + " " + written.offset()
                        : "failed" + message + " " + error.getClass().getSimpleName()));
            }
        }
    }

    static Properties properties() {
        var p = new Properties();
        p.put("bootstrap.servers", System.getenv("BOOTSTRAP"));
        p.put("acks", System.getenv("ACKS"));
        p.put("enable.idempotence", System.getenv("IDEMPOTENCE"));
        p.put("retries", System.getenv("RETRIES"));
        p.put("max.in.flight.requests.per.connection", System.getenv("MAX_IN_FLIGHT"));
        p.put("request.timeout.ms", System.getenv("REQUEST_TIMEOUT_MS"));
        p.put("delivery.timeout.ms", System.getenv("DELIVERY_TIMEOUT_MS"));
        p.put("max.block.ms", System.getenv("DELIVERY_TIMEOUT_MS"));
        for (String key : List.of(
                "metadata.max.age.ms", "retry.backoff.ms", "retry.backoff.max.ms", "reconnect.backoff.ms", "reconnect.backoff.max.ms")) {
            p.put(key, System.getenv("PAUSE_MS"));
        }
        p.put("batch.size", "0");
        p.put("linger.ms", "0");
        p.put("enable.metrics.push", "false");
        return p;
    }
}
