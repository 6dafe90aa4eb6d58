package live

import (
	"bytes"
	"crypto"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/pavlo-v-chernykh/keystore-go/v4"
	"github.com/youmark/pkcs8"
	"software.sslmate.com/src/go-pkcs12"
)

// A store is the content of a trust store or a key store.
type store struct {
	certificates []*x509.Certificate
	key          crypto.PrivateKey
}

// secrets open a store, and its private key if that is wanted.
type secrets struct {
	store, key string
	wantKey    bool
}

var (
	jksMagic = []byte{0xfe, 0xed, 0xfe, 0xed}
	// A properties file joins the lines of a block, which encoding/pem would then not find.
	pemBlock = regexp.MustCompile(`-----BEGIN ([A-Z0-9 ]+)-----([^-]*)-----END`)

	errStorePassword = errors.New("the store's password is wrong or missing, or the file is damaged")
	errKeyPassword   = errors.New("cannot decrypt the private key; check ssl.key.password")
)

// decodeStore goes by content, not by the stated type: Java too opens PKCS12 under the type JKS.
func decodeStore(data []byte, unlock secrets) (store, error) {
	switch {
	case bytes.HasPrefix(data, jksMagic):
		return decodeJKS(data, unlock)
	case bytes.Contains(data, []byte("-----BEGIN ")):
		return decodePEM(data, unlock)
	}
	return decodePKCS12(data, unlock)
}

func decodeJKS(data []byte, unlock secrets) (s store, err error) {
	jks := keystore.New(keystore.WithOrderedAliases())
	// The password only guards a checksum at the end. Java reads a trust store without it.
	if err := jks.Load(bytes.NewReader(data), []byte(unlock.store)); err != nil && (unlock.store != "" || unlock.wantKey) {
		return s, errStorePassword
	}
	for _, alias := range jks.Aliases() {
		if trusted, err := jks.GetTrustedCertificateEntry(alias); err == nil {
			if err := s.addCertificate(trusted.Certificate.Content); err != nil {
				return s, err
			}
		} else if err := s.addJKSKey(jks, alias, unlock); err != nil {
			return s, err
		}
	}
	return s, nil
}

func (s *store) addJKSKey(jks keystore.KeyStore, alias string, unlock secrets) error {
	chain, err := jks.GetPrivateKeyEntryCertificateChain(alias)
	if err != nil {
		return err
	}
	if !unlock.wantKey {
		chain = chain[:min(1, len(chain))] // Java trusts a key's own certificate, not its issuers.
	}
	for _, certificate := range chain {
		if err := s.addCertificate(certificate.Content); err != nil {
			return err
		}
	}
	if !unlock.wantKey || s.key != nil {
		return nil
	}
	entry, err := jks.GetPrivateKeyEntry(alias, []byte(unlock.key))
	if err != nil {
		return errKeyPassword
	}
	s.key, err = x509.ParsePKCS8PrivateKey(entry.PrivateKey)
	return err
}

func decodePKCS12(data []byte, unlock secrets) (store, error) {
	if certificates, err := pkcs12.DecodeTrustStore(data, unlock.store); err == nil {
		return store{certificates: certificates}, nil
	}
	key, first, rest, err := pkcs12.DecodeChain(data, unlock.store)
	switch {
	case errors.Is(err, pkcs12.ErrIncorrectPassword):
		return store{}, errStorePassword
	case err != nil:
		return store{}, errors.New("not PEM, JKS, or PKCS12 with trusted certificates or one private key")
	}
	return store{certificates: append(rest, first), key: key}, nil
}

func decodePEM(data []byte, unlock secrets) (s store, err error) {
	for _, block := range pemBlock.FindAllSubmatch(data, -1) {
		der, err := base64.StdEncoding.DecodeString(string(bytes.Join(bytes.Fields(block[2]), nil)))
		switch kind := string(block[1]); {
		case err != nil:
			err = errors.New("a PEM block is not valid base64")
		case kind == "CERTIFICATE":
			err = s.addCertificate(der)
		case unlock.wantKey && s.key == nil:
			s.key, err = parsePEMKey(kind, der, unlock.key)
		}
		if err != nil {
			return s, err
		}
	}
	return s, nil
}

// parsePEMKey returns nil for a block that is no private key.
func parsePEMKey(kind string, der []byte, password string) (key crypto.PrivateKey, err error) {
	switch kind {
	case "PRIVATE KEY":
		key, err = x509.ParsePKCS8PrivateKey(der)
	case "RSA PRIVATE KEY":
		key, err = x509.ParsePKCS1PrivateKey(der)
	case "EC PRIVATE KEY":
		key, err = x509.ParseECPrivateKey(der)
	case "ENCRYPTED PRIVATE KEY":
		if key, err = pkcs8.ParsePKCS8PrivateKey(der, []byte(password)); err != nil {
			return nil, fmt.Errorf("%w, and that the key is encrypted with PBES2", errKeyPassword)
		}
	}
	if err != nil {
		return nil, errors.New("the private key is damaged")
	}
	return key, nil
}

func (s *store) addCertificate(der []byte) error {
	certificate, err := x509.ParseCertificate(der)
	if err != nil {
		return fmt.Errorf("cannot read a certificate: %w", err)
	}
	s.certificates = append(s.certificates, certificate)
	return nil
}

// identity pairs the key with its certificate and that one's issuers. A store keeps them in any order.
func (s store) identity() (tls.Certificate, error) {
	identity := tls.Certificate{PrivateKey: s.key}
	signer, ok := s.key.(crypto.Signer)
	if !ok {
		return identity, errors.New("holds no private key")
	}
	rest := slices.Clone(s.certificates)
	next := slices.IndexFunc(rest, func(c *x509.Certificate) bool {
		public, ok := c.PublicKey.(interface{ Equal(crypto.PublicKey) bool })
		return ok && public.Equal(signer.Public())
	})
	if next < 0 {
		return identity, errors.New("holds no certificate for its private key")
	}
	for next >= 0 {
		link := rest[next]
		identity.Certificate = append(identity.Certificate, link.Raw)
		rest = slices.DeleteFunc(rest, link.Equal)
		next = slices.IndexFunc(rest, func(c *x509.Certificate) bool { return bytes.Equal(c.RawSubject, link.RawIssuer) })
	}
	return identity, nil
}
