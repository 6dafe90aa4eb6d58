package live

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"kafkamc/internal/sources/source"
	"kafkamc/internal/text"
)

// A commandConfig is the file that Kafka's tools take as --command-config. Any value in it may be
// a secret, or have swallowed one from the next line, so errors name places and keys.
type commandConfig struct {
	path       string
	properties map[string]source.Pair
}

var (
	securityKey = regexp.MustCompile(`^(security\.protocol$|sasl\.|ssl\.)`)
	// A reference to a config provider is ${provider:[path:]key}.
	providerReference = regexp.MustCompile(`\$\{[^}:]+:[^}]*\}`)
)

func readCommandConfig(path string) (commandConfig, error) {
	c := commandConfig{path: path, properties: map[string]source.Pair{}}
	file, err := text.Open(path, path, source.MaxConfigBytes)
	if err != nil {
		return c, fmt.Errorf("--command-config: %w", err)
	}
	list := slices.Concat(source.ParseProperties(source.Whole(file))...)
	for _, p := range list {
		c.properties[p.Spelled] = p
	}
	for _, p := range list {
		switch {
		case !securityKey.MatchString(p.Spelled):
		case p.Err != nil:
			return c, fmt.Errorf("%s: %w", p.Place, p.Err)
		case c.has("config.providers") && providerReference.MatchString(p.Raw):
			return c, fmt.Errorf("%s: config providers are not supported; write the value itself", p.Place)
		}
	}
	return c, nil
}

// get returns a value without outer spaces, as Kafka's ConfigDef does.
func (c commandConfig) get(key string) string { return strings.TrimSpace(c.properties[key].Raw) }

func (c commandConfig) has(key string) bool { return c.get(key) != "" }

// blame makes err an error about key, at its line if it has one.
func (c commandConfig) blame(key string, err error) error {
	if p, ok := c.properties[key]; ok {
		return fmt.Errorf("%s: %s: %w", p.Place, key, err)
	}
	return fmt.Errorf("%s: %s: %w", c.path, key, err)
}

// oneOf returns the value of key in upper case, or fallback if the file does not have the key.
func (c commandConfig) oneOf(key, fallback string, choices ...string) (string, error) {
	if _, given := c.properties[key]; !given {
		return fallback, nil
	}
	value := strings.ToUpper(c.get(key))
	if !slices.Contains(choices, value) {
		return "", c.blame(key, fmt.Errorf("must be one of %s, with nothing else on the line", strings.Join(choices, ", ")))
	}
	return value, nil
}
