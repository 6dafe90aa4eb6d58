package live

import (
	"crypto/tls"
	"crypto/x509"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/youmark/pkcs8"
	"software.sslmate.com/src/go-pkcs12"
)

const useTLS = "security.protocol=SSL"

func inline(key, pem string) string {
	return key + "=" + strings.ReplaceAll(strings.TrimSpace(pem), "\n", " \\\n  ")
}

func TestStores(t *testing.T) {
	_, addr := startFake(t, kfake.TLS(server.serverConfig(tls.RequireAndVerifyClientCert)))
	at := func(store string, content []byte, password string) string {
		return "ssl." + store + ".location=" + writeFile(t, store, content) + "\nssl." + store + ".password=" + password
	}
	var (
		jks        = must(encodeJKS(secret, secret+"-key"))
		trustedP12 = must(pkcs12.Modern.EncodeTrustStore([]*x509.Certificate{authority.certificate}, secret))
		userP12    = must(pkcs12.Modern.Encode(user.key, user.certificate, []*x509.Certificate{intermediate.certificate}, secret))
		chain      = intermediate.certificatePEM() + user.certificatePEM()
		encrypted  = []byte(encodePEM("ENCRYPTED PRIVATE KEY", must(pkcs8.MarshalPrivateKey(user.key, []byte(secret+"-key"), nil))) + chain)

		trust       = inline(trustedPEMKey, authority.certificatePEM())
		identity    = inline(privatePEMKey, user.keyPEM()) + "\n" + inline(chainPEMKey, chain)
		keyPassword = "ssl.key.password=" + secret + "-key"
	)
	for name, c := range map[string]struct {
		lines   []string
		failure string
	}{
		"inline PEM":           {[]string{trust, identity}, ""},
		"PEM files":            {[]string{at("truststore", []byte(authority.certificatePEM()), ""), at("keystore", encrypted, ""), keyPassword}, ""},
		"JKS":                  {[]string{at("truststore", jks, secret), at("keystore", jks, secret), keyPassword}, ""},
		"JKS without password": {[]string{at("truststore", jks, ""), identity}, ""},
		"PKCS12":               {[]string{at("truststore", trustedP12, secret), at("keystore", userP12, secret)}, ""},

		"wrong JKS password":    {[]string{at("truststore", jks, secret+"!")}, ":2: ssl.truststore.location: the store's password is wrong"},
		"wrong PKCS12 password": {[]string{at("keystore", userP12, secret+"!")}, ":2: ssl.keystore.location: the store's password is wrong"},
		"wrong JKS key":         {[]string{at("keystore", jks, secret)}, "check ssl.key.password"},
		"wrong PEM key":         {[]string{at("keystore", encrypted, secret)}, "check ssl.key.password"},
		"cut JKS":               {[]string{at("truststore", jks[:40], "")}, "holds no certificate"},
		"no store":              {[]string{at("truststore", []byte(secret), "")}, "not PEM, JKS, or PKCS12"},
		"no file":               {[]string{"ssl.truststore.location=" + secret}, ":2: ssl.truststore.location: "},
		"no key":                {[]string{at("keystore", trustedP12, secret)}, "holds no private key"},
		"another's key":         {[]string{inline(privatePEMKey, server.keyPEM()), inline(chainPEMKey, chain)}, "no certificate for its private key"},
		"two trust stores":      {[]string{trust, at("truststore", jks, secret)}, "cannot be set together with ssl.truststore.location"},
		"no client certificate": {[]string{trust}, "ssl.keystore.location"},
	} {
		t.Run(name, func(t *testing.T) {
			config := writeConfig(t, append([]string{useTLS}, c.lines...)...)
			expect(t, Options{BootstrapServer: addr, CommandConfig: config}, c.failure)
		})
	}
}

func TestBrokerIsVerified(t *testing.T) {
	_, addr := startFake(t, kfake.TLS(newParty("elsewhere", &authority).serverConfig(tls.NoClientCert)))
	trust, distrust := inline(trustedPEMKey, authority.certificatePEM()), inline(trustedPEMKey, user.certificatePEM())
	const anyHost = "\n" + identificationKey + "="
	for config, failure := range map[string]string{
		trust:              "certificate is not for 127.0.0.1",
		trust + anyHost:    "",
		distrust + anyHost: "not signed by a trusted authority",
	} {
		expect(t, Options{BootstrapServer: addr, CommandConfig: writeConfig(t, useTLS, config)}, failure)
	}
}

func TestTLSMismatch(t *testing.T) {
	_, secure := startFake(t, kfake.TLS(server.serverConfig(tls.NoClientCert)))
	expect(t, Options{BootstrapServer: secure}, "security.protocol in --command-config (now PLAINTEXT)")
}
