package sidecar_test

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
	"github.com/dbtprove/dbtprove/proto/dbtprove/v1/dbtprovev1connect"
	"github.com/dbtprove/dbtprove/server"
	"github.com/dbtprove/dbtprove/server/sidecar"
)

const (
	shop       = "../../examples/shop/target"
	proveRoute = dbtprovev1connect.ProverServiceProveProcedure
	shopJSON   = `{"manifest":{"path":"manifest.json"},"selection":{"select":["+orders"]}}`
)

func shopService() *server.Service { return server.New(server.Config{Root: shop, Memory: 1 << 30}) }

func shopRequest() *pb.ProveRequest {
	return &pb.ProveRequest{
		Manifest:  &pb.Artifact{Source: &pb.Artifact_Path{Path: "manifest.json"}},
		Selection: &pb.Selection{Select: []string{"+orders"}},
	}
}

func withContent(data []byte) *pb.ProveRequest {
	return &pb.ProveRequest{Manifest: &pb.Artifact{Source: &pb.Artifact_Content{Content: data}}}
}

func shopManifest(t *testing.T) []byte {
	t.Helper()
	data, err := os.ReadFile(shop + "/manifest.json")
	check(t, err)
	return data
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantStatus(t *testing.T, err error, code codes.Code, cause string) {
	t.Helper()
	if status.Code(err) != code || !strings.Contains(status.Convert(err).Message(), cause) {
		t.Fatalf("got %v, want %v with %q", err, code, cause)
	}
}

func wantProof(t *testing.T, response *pb.ProveResponse) {
	t.Helper()
	for _, test := range response.GetTests() {
		if test.GetName() == "unique_stg_orders_order_id" && len(test.GetProof().GetSteps()) > 0 {
			return
		}
	}
	t.Fatalf("no proof of unique_stg_orders_order_id in %v", response.GetSummary())
}

// running is a server on a free loopback port.
type running struct {
	address string
	log     *syncBuffer
	// stop drains the server, and returns what Serve did.
	stop func() error
}

func start(t *testing.T, service sidecar.Service, config sidecar.Config) running {
	t.Helper()
	log := &syncBuffer{}
	config.Logger = slog.New(slog.NewJSONHandler(log, nil))
	if config.Address == "" {
		config.Address = "127.0.0.1:0"
	}
	s, err := sidecar.Listen(service, config)
	check(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- s.Serve(ctx) }()
	stop := sync.OnceValue(func() error { cancel(); return <-served })
	t.Cleanup(func() { check(t, stop()) })
	return running{s.Address(), log, stop}
}

// dial connects with grpc-go.
func (r running) dial(t *testing.T, options ...grpc.DialOption) *grpc.ClientConn {
	t.Helper()
	plain := grpc.WithTransportCredentials(insecure.NewCredentials())
	conn, err := grpc.NewClient(r.address, append([]grpc.DialOption{plain}, options...)...)
	check(t, err)
	t.Cleanup(func() { conn.Close() })
	return conn
}

func prove(ctx context.Context, conn *grpc.ClientConn, request *pb.ProveRequest, options ...grpc.CallOption) (*pb.ProveResponse, error) {
	response := &pb.ProveResponse{}
	return response, conn.Invoke(ctx, proveRoute, request, response, options...)
}

// fetch sends plain HTTP/1: a POST of JSON if there is a body, else a GET. Headers come in pairs.
func (r running) fetch(t *testing.T, route, body string, headers ...string) (int, string) {
	t.Helper()
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequest(method, "http://"+r.address+route, strings.NewReader(body))
	check(t, err)
	request.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host, request.Close = request.Header.Get("Host"), true
	response, err := http.DefaultClient.Do(request)
	check(t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	check(t, err)
	return response.StatusCode, string(answer)
}

type syncBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}

func (b *syncBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}

// heldService keeps each Prove waiting until it is released or its context ends.
type heldService struct {
	*server.Service
	entered, release chan struct{}
	ended            chan error
}

func newHeldService() *heldService {
	return &heldService{shopService(), make(chan struct{}, 8), make(chan struct{}), make(chan error, 8)}
}

func (s *heldService) Prove(ctx context.Context, request *pb.ProveRequest) (*pb.ProveResponse, error) {
	s.entered <- struct{}{}
	select {
	case <-s.release:
		return s.Service.Prove(ctx, request)
	case <-ctx.Done():
		s.ended <- ctx.Err()
		return nil, ctx.Err()
	}
}

// hold starts a call, and returns once the service has it.
func (s *heldService) hold(ctx context.Context, conn *grpc.ClientConn) <-chan error {
	done := make(chan error, 1)
	go func() {
		_, err := prove(ctx, conn, shopRequest())
		done <- err
	}()
	<-s.entered
	return done
}
