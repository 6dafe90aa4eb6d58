package live

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"time"

	"github.com/pavlo-v-chernykh/keystore-go/v4"
)

// A party is a key with its certificate.
type party struct {
	key         *ecdsa.PrivateKey
	certificate *x509.Certificate
}

// newParty signs itself if it has no issuer.
func newParty(name string, issuer *party, addresses ...net.IP) party {
	p := party{key: must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))}
	p.certificate = &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, IPAddresses: addresses, IsCA: true, BasicConstraintsValid: true,
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
	}
	if issuer == nil {
		issuer = &p
	}
	der := must(x509.CreateCertificate(rand.Reader, p.certificate, issuer.certificate, p.key.Public(), issuer.key))
	p.certificate = must(x509.ParseCertificate(der))
	return p
}

var (
	authority    = newParty("authority", nil)
	intermediate = newParty("intermediate", &authority)
	user         = newParty("user", &intermediate)
	server       = newParty("server", &authority, net.IPv4(127, 0, 0, 1))
)

func encodePEM(kind string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
}

func (p party) keyDER() []byte         { return must(x509.MarshalPKCS8PrivateKey(p.key)) }
func (p party) keyPEM() string         { return encodePEM("PRIVATE KEY", p.keyDER()) }
func (p party) certificatePEM() string { return encodePEM("CERTIFICATE", p.certificate.Raw) }

func (p party) serverConfig(clients tls.ClientAuthType) *tls.Config {
	return &tls.Config{
		Certificates: []tls.Certificate{{Certificate: [][]byte{p.certificate.Raw}, PrivateKey: p.key}},
		ClientAuth:   clients, ClientCAs: pool([]*x509.Certificate{authority.certificate}),
	}
}

// encodeJKS makes one store with the authority and the user's key, as Kafka's manual does.
func encodeJKS(storePassword, keyPassword string) ([]byte, error) {
	entry := func(p party) keystore.Certificate {
		return keystore.Certificate{Type: "X509", Content: p.certificate.Raw}
	}
	jks := keystore.New()
	if err := jks.SetTrustedCertificateEntry("ca", keystore.TrustedCertificateEntry{Certificate: entry(authority)}); err != nil {
		return nil, err
	}
	key := keystore.PrivateKeyEntry{PrivateKey: user.keyDER(), CertificateChain: []keystore.Certificate{entry(user), entry(intermediate)}}
	if err := jks.SetPrivateKeyEntry("user", key, []byte(keyPassword)); err != nil {
		return nil, err
	}
	var file bytes.Buffer
	err := jks.Store(&file, []byte(storePassword))
	return file.Bytes(), err
}
