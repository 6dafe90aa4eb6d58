package sources

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"kafkamc/internal/sources/builds"
	"kafkamc/internal/sources/code"
	"kafkamc/internal/sources/containers"
	"kafkamc/internal/sources/kustomize"
	"kafkamc/internal/sources/output"
	"kafkamc/internal/sources/source"
	"kafkamc/internal/sources/spring"
	"kafkamc/internal/sources/terraform"
	"kafkamc/internal/text"
)

// This file picks, of the many files of a repository, the few that are worth a parser.

// kafkaWords show Kafka, in lower case.
var kafkaWords = []string{
	"kafka", "strimzi", "eventstreams", "sarama", "franz-go", "aws_msk", "aws::msk", "redpanda", "warpstream", "servicebus.windows.net:9093",
	"bootstrap.servers", "bootstrap-servers", "bootstrap_servers", "bootstrapservers", "metadata.broker.list",
	"process.roles", "broker.id", "zookeeper.connect", "log.dirs", "advertised.listeners",
	"connector.class", "key.converter", "value.converter", "key.serializer", "value.serializer", "mp.messaging.", "spring.cloud.stream", "processing.guarantee",
	"producerconfig values:", "partitioncount:",
}

func containsAny(text string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// namesKafka goes by the file's own name too.
func namesKafka(text source.Passage) bool {
	return containsAny(strings.ToLower(text.Name+" "+text.Body), kafkaWords)
}

// showsKafka reports whether a file names Kafka, or something that looks like one of its settings.
func showsKafka(file *text.File) bool {
	whole := source.Whole(file)
	return namesKafka(whole) || source.HasMention(whole)
}

// readByName are the files that matter by their relation to others.
func readByName(name string) bool {
	return builds.HasName(name) || kustomize.HasName(name) || terraform.HasName(name) || spring.HasName(name) || containers.HasComposeName(name) ||
		name == chartFile || isValues(name)
}

var (
	kafkaFile = regexp.MustCompile(`(?i)kafka|(server|broker|controller|producer).*\.(properties|conf|config)$`)
	// codeWords are fewer, since most files are code.
	codeWords = slices.Concat([]string{"kafka", "sarama", "franz-go", "aws_msk", "bootstrap.servers", "idempotence", "replication"}, code.Frameworks)
	// otherKeys are read too, although they do not show Kafka.
	otherKeys = []string{"spring_", "node.id", "timeout.ms", "lag.time", "application.id"}
	// settingWords are in each mention that counts in a file without a word of Kafka, but for those of acks.
	settingWords = []string{"nsync", "n_sync", "n-sync", "n.sync", "min.isr", "min_isr", "min-isr", "minisr", "unclean", "idempoten"}
	settingPairs = [][2]string{{"replication", "topic"}, {"retries", "producer"}, {"flush", "messages"}, {"flight", "producer"}}
	acksWord     = regexp.MustCompile(`^([^a-zA-Z]acks|[^A-Z]Acks|[^A-Z]ACKS)`)
)

// A filter picks files by their names and their text, which it also gets in lower case.
type filter func(name, text, lower string) bool

func mayMatter(name, text, lower string) bool {
	name = filepath.Base(name)
	switch {
	case readByName(name), hasAcks(text):
		return true
	case code.HasName(name):
		return containsAny(lower, codeWords)
	case containsAny(lower, kafkaWords):
		return true
	}
	return kafkaFile.MatchString(name) || containsAny(lower, otherKeys) || containsAny(lower, settingWords) ||
		slices.ContainsFunc(settingPairs, func(p [2]string) bool { return strings.Contains(lower, p[0]) && strings.Contains(lower, p[1]) })
}

// showsConsumer is a filter for the files that matter only to pipelines.
func showsConsumer(name, lower string) bool {
	if code.HasName(filepath.Base(name)) {
		return strings.Contains(lower, "@incoming")
	}
	return containsAny(lower, []string{"consumerconfig values:", ".deserializer", "auto.commit", "auto_commit", "offset.reset", "offset_reset"})
}

// hasAcks passes over stacks and callbacks.
func hasAcks(text string) bool {
	for _, tail := range []string{"cks", "CKS"} {
		for rest := "  " + text; ; {
			at := strings.Index(rest[2:], tail)
			if at < 0 {
				break
			}
			if acksWord.MatchString(rest[at : at+5]) {
				return true
			}
			rest = rest[at+3:]
		}
	}
	return false
}

// settingVariables are the placeholders in the lines that have a setting, in lower case.
func settingVariables(files []*text.File) (names []string) {
	for _, file := range files {
		if code.HasName(file.Name) || !strings.Contains(file.Text, "${") {
			continue
		}
		for line := range strings.Lines(file.Text) {
			if before, inside, _, found := source.CutPlaceholder(line); found && source.HasMention(source.Passage{Body: before + "1"}) {
				name, _, _ := strings.Cut(inside, ":")
				names = append(names, strings.ToLower(strings.NewReplacer(".", "_", "-", "_").Replace(name)))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func definesAny(variables []string) filter {
	return func(name, _, lower string) bool { return !code.HasName(name) && containsAny(lower, variables) }
}

// headBytes is how far Git looks for a zero byte to tell that a file is binary.
const headBytes = 8000

var configName = regexp.MustCompile(`(?i)\.(properties|ya?ml|json|tf|tfvars|conf|ini|toml|env|sh|sql|txt)$`)

// openIfWanted returns nil for a file that is binary, or is not wanted.
func openIfWanted(name, path string, wanted filter) (*text.File, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // It is only read.
	head, err := io.ReadAll(io.LimitReader(f, headBytes))
	if err != nil {
		return nil, err
	}
	isUTF16 := bytes.HasPrefix(head, []byte{0xff, 0xfe}) || bytes.HasPrefix(head, []byte{0xfe, 0xff})
	if bytes.IndexByte(head, 0) >= 0 && !isUTF16 && !configName.MatchString(name) {
		return nil, nil
	}
	whole := io.MultiReader(bytes.NewReader(head), f)
	if info, err := f.Stat(); err == nil && info.Size() > source.MaxConfigBytes {
		return nil, scanLarge(name, whole)
	}
	file, err := text.Read(name, whole, source.MaxConfigBytes)
	if err != nil {
		return nil, err
	}
	if body := strings.ReplaceAll(file.Text, "\x00", ""); !wanted(name, body, strings.ToLower(body)) || IsSpec(file) || isTestPipeline(file) {
		return nil, nil
	}
	file.Path = path
	return file, nil
}

var (
	pipelineName = regexp.MustCompile(`(^|/)(\.github/workflows/|\.circleci/|\.gitlab-ci\.ya?ml$)`)
	startsBroker = regexp.MustCompile(`(?m)(image:|name:|docker run\b).*(/kafka|cp-kafka)(:|$)`)
)

// isTestPipeline is a job of CI with a broker of its own. Any other may create the real topics.
func isTestPipeline(file *text.File) bool {
	return pipelineName.MatchString(filepath.ToSlash(file.Name)) && startsBroker.MatchString(file.Text)
}

// inLarge are what makes a file past the limit more than a log or data.
var inLarge = []string{output.DumpHeader, output.ConsumerDumpHeader, "ReplicationFactor:", "kind: Kafka", `"kafka_topic"`, "min.insync.replicas", "bootstrap.servers"}

// scanLarge refuses a file that has settings in it. It holds only a piece at a time.
func scanLarge(name string, r io.Reader) error {
	const piece, overlap = 1 << 20, 64
	buffer := make([]byte, overlap+piece)
	for {
		n, err := io.ReadFull(r, buffer[overlap:])
		if slices.ContainsFunc(inLarge, func(word string) bool { return bytes.Contains(buffer[:overlap+n], []byte(word)) }) {
			return fmt.Errorf("%s: it has settings of Kafka, and is larger than the %d MiB that mc reads of a file that is not named", name, source.MaxConfigBytes>>20)
		}
		if err != nil {
			return nil //nolint:nilerr // The file ends here.
		}
		copy(buffer, buffer[piece:])
	}
}
