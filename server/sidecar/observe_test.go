package sidecar_test

import (
	"encoding/hex"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	collector "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	"google.golang.org/protobuf/proto"

	"github.com/dbtprove/dbtprove/server/sidecar"
)

func TestLogsAndMetrics(t *testing.T) {
	s := start(t, shopService(), sidecar.Config{Credentials: sidecar.Credentials{Token: "hush"}})
	token := []string{"Authorization", "Bearer hush"}
	s.fetch(t, proveRoute, shopJSON, token...)
	s.fetch(t, proveRoute, shopJSON, token...)
	s.fetch(t, proveRoute, shopJSON, "Authorization", "Bearer hush-hush")
	s.fetch(t, proveRoute, `{"select private_column": 1}`, token...)
	s.fetch(t, proveRoute, `{"manifest":{"path":"private_file"}}`, token...)

	_, page := s.fetch(t, "/metrics", "", token...)
	for _, want := range []string{
		`dbtprove_requests_total{method="Prove",code="ok"} 2`,
		`dbtprove_requests_total{method="Prove",code="unauthenticated"} 1`,
		`dbtprove_requests_total{method="Prove",code="invalid_argument"} 1`,
		`dbtprove_requests_total{method="Prove",code="not_found"} 1`,
		`dbtprove_request_duration_seconds_count{method="Prove"} 5`,
		"# TYPE dbtprove_cache_bytes gauge", "dbtprove_requests_in_flight 0",
	} {
		if !strings.Contains(page, want+"\n") {
			t.Errorf("no %s in:\n%s", want, page)
		}
	}
	log := s.log.String()
	if strings.Count(log, `"msg":"request"`) != 5 {
		t.Errorf("want a line for each request:\n%s", log)
	}
	for _, secret := range []string{"hush", "private", "select"} {
		if strings.Contains(log, secret) {
			t.Errorf("the log holds %q:\n%s", secret, log)
		}
	}
}

func TestSpansJoinTheCallersTrace(t *testing.T) {
	received := &syncBuffer{}
	endpoint := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(received, r.Body) }))
	defer endpoint.Close()
	t.Setenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", endpoint.URL)
	tracing, flush, err := sidecar.TracingFromEnvironment(t.Context(), "test")
	check(t, err)

	const trace = "0af7651916cd43dd8448eb211c80319c"
	s := start(t, shopService(), sidecar.Config{Tracing: tracing})
	s.fetch(t, proveRoute, shopJSON, "Traceparent", "00-"+trace+"-b7ad6b7169203331-01")
	check(t, s.stop())
	check(t, flush(t.Context()))

	var export collector.ExportTraceServiceRequest
	check(t, proto.Unmarshal([]byte(received.String()), &export))
	var names []string
	for _, resource := range export.GetResourceSpans() {
		for _, span := range resource.GetScopeSpans()[0].GetSpans() {
			if hex.EncodeToString(span.GetTraceId()) == trace {
				names = append(names, span.GetName())
			}
		}
	}
	if want := []string{"read", "decode manifest", "work", "dbtprove.v1.ProverService/Prove"}; !slices.Equal(names, want) {
		t.Errorf("spans %q, want %q", names, want)
	}
	if !strings.Contains(s.log.String(), trace) {
		t.Errorf("the log does not name the trace:\n%s", s.log)
	}
}
