package sidecar_test

import (
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"connectrpc.com/connect"
	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding/gzip"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
	"github.com/dbtprove/dbtprove/proto/dbtprove/v1/dbtprovev1connect"
	"github.com/dbtprove/dbtprove/server/sidecar"
)

func fromJSON(t *testing.T, text string) *pb.ProveResponse {
	t.Helper()
	response := &pb.ProveResponse{}
	if err := protojson.Unmarshal([]byte(text), response); err != nil {
		t.Fatal(err, text)
	}
	return response
}

func TestEveryProtocolGivesTheSameProofs(t *testing.T) {
	s := start(t, shopService(), sidecar.Config{})
	want, err := prove(t.Context(), s.dial(t), shopRequest())
	check(t, err)
	wantProof(t, want)

	gzipped, err := prove(t.Context(), s.dial(t), shopRequest(), grpc.UseCompressor(gzip.Name))
	check(t, err)
	web, err := dbtprovev1connect.NewProverServiceClient(http.DefaultClient, "http://"+s.address, connect.WithGRPCWeb()).
		Prove(t.Context(), shopRequest())
	check(t, err)
	_, json := s.fetch(t, proveRoute, shopJSON)
	for name, got := range map[string]*pb.ProveResponse{"gzip": gzipped, "gRPC-Web": web, "JSON": fromJSON(t, json)} {
		if !proto.Equal(got, want) {
			t.Errorf("%s gives another response than gRPC", name)
		}
	}
}

func TestGrpcurl(t *testing.T) {
	if _, err := exec.LookPath("grpcurl"); err != nil && os.Getenv("DBTPROVE_REQUIRE_TOOLS") != "1" {
		t.Skip("needs grpcurl; run scripts/test")
	}
	s := start(t, shopService(), sidecar.Config{})
	grpcurl := func(data string, args ...string) string {
		output, err := exec.Command("grpcurl", append([]string{"-plaintext", "-d", data, s.address}, args...)...).CombinedOutput()
		if err != nil {
			t.Fatal(err, string(output))
		}
		return string(output)
	}
	wantProof(t, fromJSON(t, grpcurl(shopJSON, "dbtprove.v1.ProverService/Prove")))
	for want, args := range map[string][]string{
		"dbtprove.v1.ProverService": {"list"},
		"rpc Prove":                 {"describe", "dbtprove.v1.ProverService"},
		`"SERVING"`:                 {"grpc.health.v1.Health/Check"},
	} {
		if got := grpcurl("", args...); !strings.Contains(got, want) {
			t.Errorf("grpcurl %v: no %s in %s", args, want, got)
		}
	}
}

func TestHealthNeedsNoToken(t *testing.T) {
	s := start(t, shopService(), sidecar.Config{Credentials: sidecar.Credentials{Token: "secret"}})
	for _, service := range []string{"", dbtprovev1connect.ProverServiceName} {
		response, err := grpc_health_v1.NewHealthClient(s.dial(t)).Check(t.Context(), &grpc_health_v1.HealthCheckRequest{Service: service})
		if response.GetStatus() != grpc_health_v1.HealthCheckResponse_SERVING {
			t.Errorf("health of %q: %v, %v", service, response, err)
		}
	}
	if code, _ := s.fetch(t, "/healthz", ""); code != http.StatusOK {
		t.Errorf("/healthz: %d", code)
	}
}

func TestMalformedJSON(t *testing.T) {
	s := start(t, shopService(), sidecar.Config{})
	for body, cause := range map[string]string{
		`{"manifest":`: "unexpected EOF",
		`{"manifest":{"path":"manifest.json"},"selektion":{}}`:                     "selektion",
		`{"manifest":{"path":"manifest.json"},"options":{"noAssume":["SOURCES"]}}`: "SOURCES",
		`{}`: "no manifest",
	} {
		if code, answer := s.fetch(t, proveRoute, body); code != http.StatusBadRequest || !strings.Contains(answer, cause) {
			t.Errorf("%s: %d %s", body, code, answer)
		}
	}
}

func TestUnixSocket(t *testing.T) {
	path := filepath.Join(t.TempDir(), "s")
	stale, err := net.ListenUnix("unix", &net.UnixAddr{Name: path})
	check(t, err)
	stale.SetUnlinkOnClose(false)
	check(t, stale.Close())

	s := start(t, shopService(), sidecar.Config{Address: "unix://" + path})
	response, err := prove(t.Context(), s.dial(t), shopRequest())
	check(t, err)
	wantProof(t, response)
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the socket is open to others: %v, %v", info, err)
	}
	if _, err := sidecar.Listen(shopService(), sidecar.Config{Address: "unix:" + path}); err == nil {
		t.Error("a second server took a live socket")
	}
	check(t, s.stop())

	check(t, os.WriteFile(path, []byte("not a socket"), 0o600))
	if _, err := sidecar.Listen(shopService(), sidecar.Config{Address: "unix:" + path}); err == nil {
		t.Error("a server replaced a file")
	}
}
