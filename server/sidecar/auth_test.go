package sidecar_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"

	"github.com/dbtprove/dbtprove/server/sidecar"
)

func TestOpenAddressNeedsAuthentication(t *testing.T) {
	own := selfSigned(t)
	own.CAFile = "" // TLS alone says nothing of the caller
	for _, address := range []string{":0", "0.0.0.0:0", "[::]:0"} {
		for _, credentials := range []sidecar.Credentials{{}, own} {
			_, err := sidecar.Listen(shopService(), sidecar.Config{Address: address, Credentials: credentials})
			if err == nil || !strings.Contains(err.Error(), "DBTPROVE_TOKEN") {
				t.Errorf("%s: %v", address, err)
			}
		}
	}
}

func TestToken(t *testing.T) {
	s := start(t, shopService(), sidecar.Config{Credentials: sidecar.Credentials{Token: "secret"}})
	conn := s.dial(t)
	for _, header := range []string{"", "secret", "Bearer", "Bearer secre", "Basic secret"} {
		_, err := prove(metadata.AppendToOutgoingContext(t.Context(), "authorization", header), conn, shopRequest())
		wantStatus(t, err, codes.Unauthenticated, "token")
	}
	_, err := prove(metadata.AppendToOutgoingContext(t.Context(), "authorization", "bearer secret"), conn, shopRequest())
	check(t, err)
	for _, route := range []string{"/metrics", "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo"} {
		if code, _ := s.fetch(t, route, ""); code != http.StatusUnauthorized {
			t.Errorf("%s without the token: %d", route, code)
		}
	}
}

func TestWebPageCannotCallLoopbackByItsOwnName(t *testing.T) {
	s := start(t, shopService(), sidecar.Config{})
	for host, want := range map[string]int{"page.example:80": http.StatusForbidden, "localhost:80": http.StatusOK, "[::1]": http.StatusOK} {
		if code, _ := s.fetch(t, proveRoute, shopJSON, "Host", host); code != want {
			t.Errorf("Host %s: %d", host, code)
		}
	}
}

func TestMutualTLS(t *testing.T) {
	ours, theirs, stranger := selfSigned(t), selfSigned(t), selfSigned(t)
	ours.CAFile, theirs.CAFile, stranger.CAFile = theirs.CertFile, ours.CertFile, ours.CertFile
	s := start(t, shopService(), sidecar.Config{Credentials: ours})
	call := func(credentials sidecar.Credentials) error {
		client, err := sidecar.NewClient(s.address, credentials)
		check(t, err)
		defer client.Close()
		_, err = client.Prove(t.Context(), withContent(shopManifest(t)))
		return err
	}
	check(t, call(theirs))
	for name, credentials := range map[string]sidecar.Credentials{
		"plain text":             {},
		"no certificate":         {CAFile: ours.CertFile},
		"another's certificate":  stranger,
		"distrust of the server": {CertFile: theirs.CertFile, KeyFile: theirs.KeyFile, CAFile: stranger.CertFile},
	} {
		if call(credentials) == nil {
			t.Errorf("a call with %s succeeded", name)
		}
	}
}

func selfSigned(t *testing.T) sidecar.Credentials {
	t.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	check(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	cert, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	check(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	check(t, err)
	write := func(kind string, der []byte) string {
		path := filepath.Join(t.TempDir(), "file.pem")
		check(t, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600))
		return path
	}
	return sidecar.Credentials{CertFile: write("CERTIFICATE", cert), KeyFile: write("PRIVATE KEY", key)}
}
