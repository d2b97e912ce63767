package runner

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"net"
	"net/http"
	"runtime"
	"sync"
	"time"

	"connectrpc.com/connect"

	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
	"github.com/dbtprove/dbtprove/proto/dbtprove/v1/dbtprovev1connect"
)

// Channel answers the module of one dbt process. It listens on loopback, which Python can reach on
// every system, and only to a token that nobody else is given.
type Channel struct {
	Address, Token string

	settings Settings
	server   *http.Server

	mu        sync.Mutex
	withholds bool // the summary, which its owner will show
	opened    bool
	report    *pb.DecideResponse
}

// OpenChannel starts to listen. The settings are added to what the module says.
func OpenChannel(settings Settings) (*Channel, error) { return openChannel(settings, false) }

func openChannel(settings Settings, withholdSummary bool) (*Channel, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	c := &Channel{Address: "http://" + listener.Addr().String(), Token: rand.Text(), settings: settings, withholds: withholdSummary}
	decide := connect.NewUnaryHandlerSimple(dbtprovev1connect.ProverServiceDecideProcedure, c.decide)
	c.server = &http.Server{ReadHeaderTimeout: 10 * time.Second, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+c.Token)) != 1 {
			http.Error(w, "this channel is private", http.StatusUnauthorized)
			return
		}
		decide.ServeHTTP(w, r)
	})}
	go c.server.Serve(listener) //nolint:errcheck // if it fails, the module finds nobody and says so
	return c, nil
}

// Close stops listening.
func (c *Channel) Close() error { return c.server.Close() }

func (c *Channel) decide(ctx context.Context, request *pb.DecideRequest) (*pb.DecideResponse, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if opening := request.GetOpening(); opening != nil {
		c.opened = true
		c.settings.addTo(opening)
	}
	// Between the first call and the last, work comes in crumbs, and waking a second processor for
	// each would cost more than the work.
	if request.GetLast() {
		runtime.SetDefaultGOMAXPROCS()
	} else if request.GetOpening() != nil {
		defer runtime.GOMAXPROCS(1)
	}
	response, err := c.settings.Prover.Decide(ctx, request)
	if err == nil && request.GetLast() && c.withholds {
		c.report, response = response, &pb.DecideResponse{}
	}
	return response, err
}

// heard tells whether the module spoke at all, and gives its last answer if it got that far.
func (c *Channel) heard() (opened bool, report *pb.DecideResponse) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.opened, c.report
}
