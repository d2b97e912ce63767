package sidecar

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"connectrpc.com/connect"
	"github.com/klauspost/compress/gzip"

	"github.com/dbtprove/dbtprove/server/quota"
)

// answerGrace is how long past its timeout a request may take to send its answer.
const answerGrace = 30 * time.Second

// maxMessageSize leaves room for an artifact of the largest size in base64, and for smaller ones beside it.
func (s *Server) maxMessageSize() int64 { return 2 * s.service.MaxArtifactSize() }

func (s *Server) messageTooLarge() error {
	return quota.TooLarge("the message", s.maxMessageSize(), "--max-artifact-size")
}

// limit bounds how many requests are under way, how long each takes and how much it sends.
func (s *Server) limit(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer s.active.Add(-1)
		if s.active.Add(1) > int64(s.config.MaxRequests) {
			refuse(w, r, quota.Overloaded(fmt.Sprintf("%d requests are under way", s.config.MaxRequests)))
			return
		}
		if r.ContentLength > s.maxMessageSize() {
			refuse(w, r, s.messageTooLarge())
			return
		}
		deadline := time.Now().Add(s.config.Timeout)
		ctx, cancel := context.WithDeadline(r.Context(), deadline)
		defer cancel()
		// A caller that stops sending or reading must not keep its place. Both protocols support deadlines.
		control := http.NewResponseController(w)
		_ = control.SetReadDeadline(deadline.Add(time.Second))
		_ = control.SetWriteDeadline(deadline.Add(answerGrace))

		lease := s.service.Intake().Lease()
		defer lease.Release()
		r = r.WithContext(ctx)
		r.Body = struct {
			io.Reader
			io.Closer
		}{lease.Reader(r.Body, s.maxMessageSize(), s.messageTooLarge()), r.Body}
		next.ServeHTTP(w, r)
	})
}

// meteredGzip replaces connect's gzip with one whose output counts against the intake as it grows.
func (s *Server) meteredGzip() connect.HandlerOption {
	return connect.WithCompression("gzip",
		func() connect.Decompressor { return &decompressor{server: s, lease: s.service.Intake().Lease()} },
		func() connect.Compressor { return gzip.NewWriter(io.Discard) })
}

type decompressor struct {
	io.Reader
	server *Server
	lease  *quota.Lease
	gzip   gzip.Reader
}

func (d *decompressor) Reset(compressed io.Reader) error {
	d.Reader = d.lease.Reader(&d.gzip, d.server.maxMessageSize(), d.server.messageTooLarge())
	return d.gzip.Reset(compressed)
}

func (d *decompressor) Close() error {
	d.lease.Release()
	return d.gzip.Close()
}
