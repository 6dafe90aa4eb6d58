import java.io.FileInputStream;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Sends the number of each tick to every partition, and prints what Kafka's client says of it:
 * "acked LINE TICK" or "failed LINE TICK". Arguments: a file with a line "PRODUCER TOPIC PARTITION"
 * for each partition, beside a PRODUCER.properties for each producer; and a tick's milliseconds.
 */
public class Load {
    /** A tick is spread over this many turns, so that some request is usually on its way. */
    static final int TURNS = 3;

    public static void main(String[] args) throws Exception {
        Path list = Path.of(args[0]);
        List<String> lines = Files.readAllLines(list);
        Map<String, KafkaProducer<String, String>> producers = new HashMap<>();
        for (long turn = TURNS; ; turn++) {
            String tick = Long.toString(turn / TURNS);
            for (int line = (int) (turn % TURNS); line < lines.size(); line += TURNS) {
                String[] words = lines.get(line).split(" ");
                if (!producers.containsKey(words[0])) {
                    producers.put(words[0], producer(list.resolveSibling(words[0] + ".properties")));
                }
                String record = line + " " + tick;
                producers.get(words[0]).send(new ProducerRecord<>(words[1], Integer.valueOf(words[2]), null, tick),
                    (written, error) -> System.out.println((error == null ? "acked " : "failed ") + record));
            }
            System.out.println("tick 0 " + tick);
            Thread.sleep(Long.parseLong(args[1]) / TURNS);
        }
    }

    static KafkaProducer<String, String> producer(Path path) throws Exception {
        Properties properties = new Properties();
        try (InputStream file = new FileInputStream(path.toFile())) {
            properties.load(file);
        }
        return new KafkaProducer<>(properties, new StringSerializer(), new StringSerializer());
    }
}
