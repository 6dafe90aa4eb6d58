package live

import (
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"
)

const useSASL = "security.protocol=SASL_PLAINTEXT"

func TestLogin(t *testing.T) {
	for _, mechanism := range []string{"PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"} {
		t.Run(mechanism, func(t *testing.T) {
			t.Parallel()
			_, addr := startFake(t, kfake.EnableSASL(), kfake.Superuser(mechanism, "ann", secret))
			expect(t, Options{BootstrapServer: addr, CommandConfig: writeConfig(t, useSASL, login(mechanism, "ann", secret))}, "")
			expect(t, Options{BootstrapServer: addr, CommandConfig: writeConfig(t, useSASL, login(mechanism, "ann", secret+"!"))},
				"check the username and password")
			expect(t, Options{BootstrapServer: addr}, "security.protocol in --command-config (now PLAINTEXT)")
		})
	}
}

func TestDenied(t *testing.T) {
	_, addr := startFake(t, kfake.EnableSASL(), kfake.EnableACLs(), kfake.SeedTopics(1, "payroll"),
		kfake.User("PLAIN", "ann", secret, kfake.ACL{
			Resource: kmsg.ACLResourceTypeTopic, Name: "orders", Pattern: kmsg.ACLResourcePatternTypeLiteral,
			Operation: kmsg.ACLOperationDescribe, Allow: true,
		}))
	config := writeConfig(t, useSASL, login("PLAIN", "ann", secret))
	for topic, failure := range map[string]string{
		"orders":  `lacks the DescribeConfigs permission on topic "orders"`,
		"payroll": `lacks the Describe permission on topic "payroll"`,
	} {
		expect(t, Options{BootstrapServer: addr, CommandConfig: config, Topic: topic}, failure)
	}
	if topic := expect(t, Options{BootstrapServer: addr, CommandConfig: config}, "").Topics[0]; !strings.Contains(topic.Doubt, "TOPIC_AUTHORIZATION_FAILED") {
		t.Errorf("among all topics, a denied one is %+v", topic)
	}
}

func TestJAASPasswords(t *testing.T) {
	for written, want := range map[string]string{
		`"a b;c=d"`:         `a b;c=d`,
		`'say "hi"'`:        `say "hi"`,
		`"a\"b\\c\t"`:       "a\"b\\c\t",
		`bare-word`:         `bare-word`,
		`"x username=evil"`: `x username=evil`,
	} {
		options, err := parseJAAS(`a.b.Module REQUIRED username = "ann" password=` + written + ` ;`)
		if err != nil || options["password"] != want || options["username"] != "ann" {
			t.Errorf("%s: got %q, %v", written, options, err)
		}
	}
}

func TestBadCommandConfig(t *testing.T) {
	const plain = useSASL + "\nsasl.mechanism=PLAIN\nsasl.jaas.config="
	for content, failure := range map[string]string{
		"security.protocol=TLS":                                "admin.properties:1: security.protocol: must be one of",
		"security.protocol=SSL \\\nssl.key.password=" + secret: "admin.properties:1: security.protocol: must be one of",
		useSASL:                                  "sasl.mechanism: not set, and Kafka's default, GSSAPI, is not supported",
		useSASL + "\nsasl.mechanism=OAUTHBEARER": "admin.properties:2: sasl.mechanism: OAUTHBEARER is not supported",
		useSASL + "\nsasl.mechanism=" + secret:   "admin.properties:2: sasl.mechanism: unknown mechanism",
		plain:                                    "sasl.jaas.config: not set",
		plain + `M required password="` + secret + `";`:          "admin.properties:3: sasl.jaas.config: has no username",
		plain + `M required username=a password=` + secret:       "with the semicolon",
		plain + secret + `\u12`:                                  "admin.properties:3: the line has a malformed escape",
		plain + "${file:/keys:jaas}\nconfig.providers=file":      "admin.properties:3: config providers are not supported",
		"security.protocol=SSL\nssl.truststore.type=BCFKS":       "admin.properties:2: ssl.truststore.type: must be one of",
		"security.protocol=SSL\n" + identificationKey + "=false": "must be https, or empty",
	} {
		_, err := loadSecurity(writeConfig(t, content))
		checkOutcome(t, err, failure)
	}
	_, err := loadSecurity(t.TempDir() + "/absent.properties")
	checkOutcome(t, err, "--command-config: ")
}
