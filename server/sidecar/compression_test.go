package sidecar

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestOnlyAFarCallerIsOfferedCompression(t *testing.T) {
	for peer, want := range map[string]string{"127.0.0.1:9": "", "[::1]:9": "", "@": "", "192.0.2.1:9": "gzipgzip"} {
		request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", nil)
		request.RemoteAddr, request.Header = peer, http.Header{"Accept-Encoding": {"gzip"}, "Grpc-Accept-Encoding": {"gzip"}}
		got := "not called"
		plainIfNear(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			got = r.Header.Get("Accept-Encoding") + r.Header.Get("Grpc-Accept-Encoding")
		})).ServeHTTP(httptest.NewRecorder(), request)
		if got != want {
			t.Errorf("%s accepts %q, want %q", peer, got, want)
		}
	}
}
