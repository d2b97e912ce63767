package sidecar_test

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/encoding/gzip"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"

	"github.com/dbtprove/dbtprove/server"
	"github.com/dbtprove/dbtprove/server/sidecar"
)

func TestOversizeMessage(t *testing.T) {
	service := server.New(server.Config{MaxArtifactSize: 1 << 10, Memory: 1 << 30})
	s := start(t, service, sidecar.Config{})
	conn := s.dial(t)
	for _, options := range [][]grpc.CallOption{nil, {grpc.UseCompressor(gzip.Name)}} {
		_, err := prove(t.Context(), conn, withContent(make([]byte, 100<<10)), options...)
		wantStatus(t, err, codes.ResourceExhausted, "--max-artifact-size")
	}
	if code, answer := s.fetch(t, proveRoute, strings.Repeat(" ", 3<<10)); code != http.StatusTooManyRequests {
		t.Errorf("JSON: %d %s", code, answer)
	}
	check(t, s.stop())
	if held := service.Intake().Held(); held != 0 {
		t.Errorf("%d bytes are still held", held)
	}
	if n := strings.Count(s.log.String(), `"code":"resource_exhausted"`); n != 3 {
		t.Errorf("%d of 3 refusals are logged:\n%s", n, s.log)
	}
}

func TestOverloadIsRefusedAtOnce(t *testing.T) {
	service := newHeldService()
	conn := start(t, service, sidecar.Config{MaxRequests: 1}).dial(t)
	first := service.hold(t.Context(), conn)

	var trailer metadata.MD
	_, err := prove(t.Context(), conn, shopRequest(), grpc.Trailer(&trailer))
	wantStatus(t, err, codes.ResourceExhausted, "overloaded")
	if len(trailer.Get("retry-after")) == 0 {
		t.Errorf("no retry-after in %v", trailer)
	}
	close(service.release)
	check(t, <-first)
}

func TestCancellationReachesTheWork(t *testing.T) {
	service := newHeldService()
	ctx, cancel := context.WithCancel(t.Context())
	done := service.hold(ctx, start(t, service, sidecar.Config{}).dial(t))
	cancel()
	wantStatus(t, <-done, codes.Canceled, "")
	if err := <-service.ended; err == nil {
		t.Error("the work went on")
	}
}

func TestServerTimeout(t *testing.T) {
	conn := start(t, newHeldService(), sidecar.Config{Timeout: 20 * time.Millisecond}).dial(t)
	_, err := prove(t.Context(), conn, shopRequest())
	wantStatus(t, err, codes.DeadlineExceeded, "")
}

func TestDrainFinishesWhatIsUnderWay(t *testing.T) {
	service := newHeldService()
	s := start(t, service, sidecar.Config{})
	conn := s.dial(t)
	watch, err := grpc_health_v1.NewHealthClient(conn).Watch(t.Context(), &grpc_health_v1.HealthCheckRequest{})
	check(t, err)
	_, err = watch.Recv()
	check(t, err)
	done := service.hold(t.Context(), conn)

	stopped := make(chan error)
	go func() { stopped <- s.stop() }()
	for err == nil {
		_, err = watch.Recv() // the watch ends when the drain begins
	}
	close(service.release)
	check(t, <-done)
	check(t, <-stopped)
	_, err = prove(t.Context(), s.dial(t), shopRequest())
	wantStatus(t, err, codes.Unavailable, "")
	if !strings.Contains(s.log.String(), `"stopped"`) {
		t.Errorf("the drain did not end by itself:\n%s", s.log)
	}
}

func TestDrainHasAnEnd(t *testing.T) {
	service := newHeldService()
	s := start(t, service, sidecar.Config{DrainTimeout: 20 * time.Millisecond})
	done := service.hold(t.Context(), s.dial(t))
	check(t, s.stop())
	wantStatus(t, <-done, codes.Unavailable, "")
}
