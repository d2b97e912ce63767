package sidecar

import (
	"cmp"
	"crypto/sha256"
	"crypto/subtle"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"

	"connectrpc.com/connect"

	"github.com/dbtprove/dbtprove/internal/plaintext"
)

// Credentials are what one end of a connection proves itself with, and checks the other by.
type Credentials struct {
	// Token is the bearer token. Empty means none.
	Token string
	// CertFile and KeyFile hold this end's certificate, in PEM.
	CertFile, KeyFile string
	// CAFile holds the authorities that may sign the other end's certificate, in PEM.
	CAFile string
}

func (c Credentials) usesTLS() bool { return c.CertFile != "" || c.KeyFile != "" || c.CAFile != "" }

// tlsConfig suits either end. For a server, a CAFile makes client certificates mandatory.
func (c Credentials) tlsConfig() (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if c.CertFile != "" || c.KeyFile != "" {
		// Reading the pair at each handshake picks up a renewed certificate without a restart.
		load := func() (*tls.Certificate, error) {
			cert, certErr := plaintext.ReadFile(c.CertFile)
			key, keyErr := plaintext.ReadFile(c.KeyFile)
			pair, err := tls.X509KeyPair(cert, key)
			return &pair, cmp.Or(certErr, keyErr, err)
		}
		if _, err := load(); err != nil {
			return nil, fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		config.GetCertificate = func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return load() }
		config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return load() }
	}
	if c.CAFile != "" {
		pem, err := plaintext.ReadFile(c.CAFile)
		if err != nil {
			return nil, err
		}
		authorities := x509.NewCertPool()
		if !authorities.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("%s holds no certificate in PEM", c.CAFile)
		}
		config.RootCAs, config.ClientCAs, config.ClientAuth = authorities, authorities, tls.RequireAndVerifyClientCert
	}
	return config, nil
}

// authenticate refuses a request before its body is read.
func (s *Server) authenticate(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := s.checkCaller(r); err != nil {
			refuse(w, r, err)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (s *Server) checkCaller(r *http.Request) error {
	if s.config.Token != "" {
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		got, want := sha256.Sum256([]byte(token)), sha256.Sum256([]byte(s.config.Token))
		if !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare(got[:], want[:]) != 1 {
			return connect.NewError(connect.CodeUnauthenticated,
				errors.New(`this server needs its token, as the header "authorization: Bearer TOKEN"`))
		}
		return nil
	}
	// A web page can point its own name at loopback. Browsers speak only HTTP/1 without TLS.
	fromBrowser := r.TLS == nil && r.ProtoMajor == 1 && s.listener.Addr().Network() == "tcp"
	if host := (&url.URL{Host: r.Host}).Hostname(); fromBrowser && host != "localhost" && net.ParseIP(host) == nil {
		return connect.NewError(connect.CodePermissionDenied,
			errors.New("without a token, call this server as localhost or by its IP address"))
	}
	return nil
}
