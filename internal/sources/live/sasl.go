package live

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/twmb/franz-go/pkg/sasl"
	"github.com/twmb/franz-go/pkg/sasl/plain"
	"github.com/twmb/franz-go/pkg/sasl/scram"
)

const (
	mechanismKey = "sasl.mechanism"
	jaasKey      = "sasl.jaas.config"
	supported    = "use PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512, or pipe in the output of kafka-topics --describe"
)

func (c commandConfig) saslMechanism() (sasl.Mechanism, error) {
	name := strings.ToUpper(c.get(mechanismKey))
	switch name {
	case "PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512":
	case "":
		return nil, c.blame(mechanismKey, fmt.Errorf("not set, and Kafka's default, GSSAPI, is not supported; %s", supported))
	case "GSSAPI", "OAUTHBEARER", "AWS_MSK_IAM":
		return nil, c.blame(mechanismKey, fmt.Errorf("%s is not supported; %s", name, supported))
	default:
		return nil, c.blame(mechanismKey, fmt.Errorf("unknown mechanism; %s", supported))
	}
	login, err := parseJAAS(c.get(jaasKey))
	if err != nil {
		return nil, c.blame(jaasKey, err)
	}
	if name == "PLAIN" {
		return plain.Auth{User: login["username"], Pass: login["password"]}.AsMechanism(), nil
	}
	auth := scram.Auth{User: login["username"], Pass: login["password"], IsToken: strings.EqualFold(login["tokenauth"], "true")}
	if name == "SCRAM-SHA-256" {
		return auth.AsSha256Mechanism(), nil
	}
	return auth.AsSha512Mechanism(), nil
}

// An option's value is a word, or text in either kind of quotes.
const jaasOptionPattern = `([\w.$-]+)\s*=\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[^\s"';=]+)`

var (
	jaasOption = regexp.MustCompile(jaasOptionPattern)
	jaasEntry  = regexp.MustCompile(
		`^[\w.$]+\s+(?i:required|requisite|sufficient|optional)((?:\s*` + jaasOptionPattern + `)*)\s*;$`)
	jaasEscape = regexp.MustCompile(`\\.`)
)

// parseJAAS returns the options of one login module, which must include a username and a password.
func parseJAAS(text string) (map[string]string, error) {
	const form = `LoginModule required username="..." password="...";`
	if text == "" {
		return nil, errors.New("not set; it takes the form " + form)
	}
	entry := jaasEntry.FindStringSubmatch(text)
	if entry == nil {
		return nil, errors.New(`must have the form ` + form + ` with the semicolon, and a \ ending each line but the last`)
	}
	options := map[string]string{}
	for _, option := range jaasOption.FindAllStringSubmatch(entry[1], -1) {
		options[option[1]] = unquoteJAAS(option[2])
	}
	for _, name := range []string{"username", "password"} {
		if options[name] == "" {
			return nil, fmt.Errorf("has no %s", name)
		}
	}
	return options, nil
}

// unquoteJAAS follows Java's StreamTokenizer, with which Kafka reads the entry.
func unquoteJAAS(value string) string {
	if value[0] != '"' && value[0] != '\'' {
		return value
	}
	return jaasEscape.ReplaceAllStringFunc(value[1:len(value)-1], func(escape string) string {
		if i := strings.Index("abfnrtv", escape[1:]); i >= 0 {
			return "\a\b\f\n\r\t\v"[i : i+1]
		}
		return escape[1:]
	})
}
