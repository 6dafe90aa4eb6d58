package live

import (
	"crypto/tls"
	"strings"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl"
)

const plaintext = "PLAINTEXT"

// security is how to connect and log in.
type security struct {
	protocol string
	// tls and sasl are nil where the protocol does without.
	tls  *tls.Config
	sasl sasl.Mechanism
}

func loadSecurity(path string) (security, error) {
	s := security{protocol: plaintext}
	if path == "" {
		return s, nil
	}
	config, err := readCommandConfig(path)
	if err != nil {
		return s, err
	}
	s.protocol, err = config.oneOf("security.protocol", plaintext, plaintext, "SSL", "SASL_PLAINTEXT", "SASL_SSL")
	if err != nil {
		return s, err
	}
	if strings.HasSuffix(s.protocol, "SSL") {
		if s.tls, err = config.tlsConfig(); err != nil {
			return s, err
		}
	}
	if strings.HasPrefix(s.protocol, "SASL") {
		s.sasl, err = config.saslMechanism()
	}
	return s, err
}

func (s security) clientOptions() []kgo.Opt {
	var options []kgo.Opt
	if s.tls != nil {
		options = append(options, kgo.DialTLSConfig(s.tls))
	}
	if s.sasl != nil {
		options = append(options, kgo.SASL(s.sasl))
	}
	return options
}
