package live

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

const (
	identificationKey = "ssl.endpoint.identification.algorithm"
	trustedPEMKey     = "ssl.truststore.certificates"
	privatePEMKey     = "ssl.keystore.key"
	chainPEMKey       = "ssl.keystore.certificate.chain"
)

func (c commandConfig) tlsConfig() (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	var err error
	if config.RootCAs, err = c.trusted(); err != nil {
		return nil, err
	}
	if config.Certificates, err = c.identity(); err != nil {
		return nil, err
	}
	_, given := c.properties[identificationKey]
	switch {
	case !given || strings.EqualFold(c.get(identificationKey), "https"):
	case !c.has(identificationKey):
		// Go can only skip all of its checks, so the chain is verified here.
		config.InsecureSkipVerify, config.VerifyConnection = true, verifyChain(config.RootCAs)
	default:
		return nil, c.blame(identificationKey, errors.New("must be https, or empty to accept any host name"))
	}
	return config, nil
}

func verifyChain(roots *x509.CertPool) func(tls.ConnectionState) error {
	return func(state tls.ConnectionState) error {
		chain := state.PeerCertificates // never empty on the client's side
		if _, err := chain[0].Verify(x509.VerifyOptions{Roots: roots, Intermediates: pool(chain[1:])}); err != nil {
			return &tls.CertificateVerificationError{UnverifiedCertificates: chain, Err: err}
		}
		return nil
	}
}

func pool(certificates []*x509.Certificate) *x509.CertPool {
	p := x509.NewCertPool()
	for _, certificate := range certificates {
		p.AddCert(certificate)
	}
	return p
}

// trusted returns nil, which stands for the system's authorities, if no trust store is set.
func (c commandConfig) trusted() (*x509.CertPool, error) {
	s, key, err := c.openStore("ssl.truststore", secrets{store: c.get("ssl.truststore.password")}, trustedPEMKey)
	switch {
	case key == "" || err != nil:
		return nil, err
	case len(s.certificates) == 0:
		return nil, c.blame(key, errors.New("holds no certificate"))
	}
	return pool(s.certificates), nil
}

// identity returns the client's certificate, if a key store is set.
func (c commandConfig) identity() ([]tls.Certificate, error) {
	password := c.get("ssl.keystore.password")
	unlock := secrets{store: password, key: cmp.Or(c.get("ssl.key.password"), password), wantKey: true}
	s, key, err := c.openStore("ssl.keystore", unlock, privatePEMKey, chainPEMKey)
	if key == "" || err != nil {
		return nil, err
	}
	certificate, err := s.identity()
	if err != nil {
		return nil, c.blame(key, err)
	}
	return []tls.Certificate{certificate}, nil
}

// openStore reads a store from its file, or from the PEM text in the inline keys. It also returns
// the key that gave the store, which is empty if there is none.
func (c commandConfig) openStore(prefix string, unlock secrets, inline ...string) (s store, key string, err error) {
	if _, err := c.oneOf(prefix+".type", "JKS", "JKS", "PKCS12", "PEM"); err != nil {
		return s, "", err
	}
	var data []byte
	for _, inlineKey := range inline {
		if c.has(inlineKey) {
			key, data = cmp.Or(key, inlineKey), append(data, c.get(inlineKey)...)
		}
	}
	switch location := prefix + ".location"; {
	case c.has(location) && key != "":
		return s, key, c.blame(key, errors.New("cannot be set together with "+location))
	case c.has(location):
		key = location
		if data, err = readStoreFile(c.get(location)); err != nil {
			return s, key, c.blame(key, innermost(err))
		}
	case key == "":
		return s, "", nil
	}
	if s, err = decodeStore(data, unlock); err != nil {
		return s, key, c.blame(key, err)
	}
	return s, key, nil
}

// maxStoreBytes is some fifty times the JDK's store of every public authority.
const maxStoreBytes = 8 << 20

func readStoreFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // nothing was written
	data, err := io.ReadAll(io.LimitReader(file, maxStoreBytes+1))
	if len(data) > maxStoreBytes {
		return nil, fmt.Errorf("larger than the limit of %d MiB", maxStoreBytes>>20)
	}
	return data, err
}
