package sidecar

import (
	"net/http"
	"net/netip"
)

// plainIfNear leaves a response uncompressed for a caller on this machine, to whom gzip would
// cost more time than it saves. One who compresses the request is still answered in kind.
func plainIfNear(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if peer, err := netip.ParseAddrPort(r.RemoteAddr); err != nil || peer.Addr().IsLoopback() { // a Unix socket has no address
			r = r.Clone(r.Context())
			r.Header.Del("Accept-Encoding")
			r.Header.Del("Grpc-Accept-Encoding")
		}
		next.ServeHTTP(w, r)
	})
}
