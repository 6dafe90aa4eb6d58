package live

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"syscall"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
)

// advertisedError is a failure to use the address that a broker advertises.
type advertisedError struct {
	broker int32
	err    error
}

func (e advertisedError) Error() string { return fmt.Sprintf("broker %d: %v", e.broker, e.err) }

// explain words a failure of the client as its likely cause and cure.
func (s security) explain(err error) error {
	if advertised, ok := errors.AsType[advertisedError](err); ok {
		return fmt.Errorf("no broker answers at the address in its advertised.listeners; broker %d: %w",
			advertised.broker, s.explain(advertised.err))
	}
	for _, explain := range []func(error) error{s.explainSASL, s.explainTLS, s.explainNetwork} {
		if cause := explain(err); cause != nil {
			return cause
		}
	}
	return err
}

// The broker's own words are left out, since a custom login module may echo what it was sent.
func (s security) explainSASL(err error) error {
	switch {
	case s.sasl == nil:
	case errors.Is(err, kerr.SaslAuthenticationFailed):
		return fmt.Errorf("the %s login was refused; check the username and password in sasl.jaas.config", s.sasl.Name())
	case errors.Is(err, kerr.UnsupportedSaslMechanism):
		return fmt.Errorf("this listener does not offer %s; check sasl.mechanism", s.sasl.Name())
	case errors.Is(err, kerr.IllegalSaslState):
		return s.mismatch("this listener does not use SASL")
	}
	return nil
}

func (s security) explainTLS(err error) error {
	if wrongHost, ok := errors.AsType[x509.HostnameError](err); ok {
		return fmt.Errorf("the broker's certificate is not for %s; use a name that it lists, "+
			"or set ssl.endpoint.identification.algorithm to nothing", wrongHost.Host)
	}
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		return errors.New("the broker's certificate is not signed by a trusted authority; check ssl.truststore.location")
	}
	if invalid, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Errorf("the broker's certificate is not valid: %w", invalid.Err)
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return s.mismatch("this listener does not use TLS")
	}
	// crypto/tls has no type of its own for an alert from the peer.
	if alert, ok := errors.AsType[*net.OpError](err); ok && alert.Op == "remote error" {
		return fmt.Errorf("the broker ended the TLS handshake (%w); if it wants a client certificate, check ssl.keystore.location",
			alert.Err)
	}
	// Nor has franz-go for a TLS alert in place of a Kafka response.
	if s.tls == nil && strings.Contains(err.Error(), "tls alert") {
		return s.mismatch("this listener uses TLS")
	}
	return nil
}

func (s security) explainNetwork(err error) error {
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return fmt.Errorf("cannot find the host %s: %s", lookup.Name, lookup.Err)
	}
	if dial, ok := errors.AsType[*net.OpError](err); ok && dial.Op == "dial" {
		return fmt.Errorf("cannot connect to %s: %w", dial.Addr, innermost(dial))
	}
	if errors.Is(err, os.ErrDeadlineExceeded) || errors.Is(err, context.DeadlineExceeded) {
		return s.mismatch("no answer in time")
	}
	_, closedAtOnce := errors.AsType[*kgo.ErrFirstReadEOF](err)
	if closedAtOnce || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) ||
		errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE) {
		return s.closed()
	}
	return nil
}

// closed lists every cause that the settings allow, since a broker may hang up without giving one.
func (s security) closed() error {
	err := s.mismatch("the broker closed the connection")
	if s.tls != nil && len(s.tls.Certificates) == 0 {
		err = fmt.Errorf("%w; it may want a client certificate (ssl.keystore.location)", err)
	}
	if s.sasl != nil {
		err = fmt.Errorf("%w; also check the username and password", err)
	}
	return err
}

func (s security) mismatch(symptom string) error {
	return fmt.Errorf("%s; check the port, and security.protocol in --command-config (now %s)", symptom, s.protocol)
}

// innermost drops the wrappers that name system calls and paths.
func innermost(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}
