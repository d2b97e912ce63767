// Package quota bounds the bytes that requests hold, one by one and all together. It refuses at
// once rather than waits, since a request that waits keeps what it has already read.
package quota

import (
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"connectrpc.com/connect"
	"github.com/dustin/go-humanize"
)

// Pool is a number of bytes that requests share.
type Pool struct {
	size int64
	held atomic.Int64
}

// NewPool returns a pool of that many bytes.
func NewPool(size int64) *Pool { return &Pool{size: size} }

// Held returns how many bytes are leased.
func (p *Pool) Held() int64 { return p.held.Load() }

// Lease starts an empty lease.
func (p *Pool) Lease() *Lease { return &Lease{pool: p} }

// Lease is the part of a pool that one request holds. It is not safe for concurrent use.
type Lease struct {
	pool *Pool
	held int64
}

// Take adds n bytes to the lease, or says why it cannot.
func (l *Lease) Take(n int64) error {
	if l.held+n > l.pool.size {
		return TooLarge("the request", l.pool.size, "--memory")
	}
	if l.pool.held.Add(n) > l.pool.size {
		l.pool.held.Add(-n)
		return Overloaded("its memory for requests is taken")
	}
	l.held += n
	return nil
}

// Release gives back all that the lease holds.
func (l *Lease) Release() {
	l.pool.held.Add(-l.held)
	l.held = 0
}

// Reader returns a reader that adds what it reads from r to the lease, and fails with tooLarge
// past limit bytes.
func (l *Lease) Reader(r io.Reader, limit int64, tooLarge error) io.Reader {
	return &reader{source: r, lease: l, left: limit, tooLarge: tooLarge}
}

type reader struct {
	source   io.Reader
	lease    *Lease
	left     int64
	tooLarge error
}

func (r *reader) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	if r.left -= int64(n); r.left < 0 {
		return 0, r.tooLarge
	}
	if err := r.lease.Take(int64(n)); err != nil {
		return 0, err
	}
	return n, err
}

// TooLarge is the error for something that no retry will get past the limit that flag sets.
func TooLarge(what string, limit int64, flag string) error {
	return connect.NewError(connect.CodeResourceExhausted,
		fmt.Errorf("%s is larger than the %s that %s allows", what, humanize.IBytes(uint64(limit)), flag))
}

// Overloaded is the error for a request that may succeed later. Its Retry-After tells it from TooLarge.
func Overloaded(cause string) error {
	err := connect.NewError(connect.CodeResourceExhausted, errors.New("the server is overloaded: "+cause+"; try again"))
	err.Meta().Set("Retry-After", "1")
	return err
}
