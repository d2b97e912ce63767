package server

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/encoding/protowire"

	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
)

// gate is work that counts its runs, and lasts until it is opened or cancelled.
type gate struct {
	open            chan struct{}
	runs, cancelled atomic.Int32
}

func (g *gate) work(ctx context.Context, _ *call) (*pb.ProveResponse, error) {
	g.runs.Add(1)
	select {
	case <-g.open:
		return &pb.ProveResponse{}, nil
	case <-ctx.Done():
		g.cancelled.Add(1)
		return nil, ctx.Err()
	}
}

func requestOf(manifest string, selects ...string) *pb.ProveRequest {
	return &pb.ProveRequest{Manifest: byContent([]byte(manifest)), Selection: &pb.Selection{Select: selects}}
}

func TestOnlyEqualRequestsShareWork(t *testing.T) {
	trusting := func(trust bool) *pb.ProveRequest {
		return &pb.ProveRequest{Options: &pb.Options{TrustUpstreamTests: &trust}}
	}
	for name, c := range map[string]struct {
		a, b *pb.ProveRequest
		runs int32
	}{
		"equal":          {requestOf("m", "a"), requestOf("m", "a"), 1},
		"compressed":     {requestOf("m"), requestOf(string(gzipped([]byte("m")))), 1},
		"other manifest": {requestOf("m"), requestOf("n"), 2},
		"other split":    {requestOf("m", "a", "b"), requestOf("m", "ab"), 2},
		"other field":    {&pb.ProveRequest{Manifest: byContent(nil)}, &pb.ProveRequest{Catalog: byContent(nil)}, 2},
		"other value":    {trusting(true), trusting(false), 2},
		"false or unset": {trusting(false), &pb.ProveRequest{Options: &pb.Options{}}, 2},
	} {
		synctest.Test(t, func(t *testing.T) {
			s, g := New(Config{Memory: 1 << 30}), &gate{open: make(chan struct{})}
			var calls sync.WaitGroup
			for _, request := range []*pb.ProveRequest{c.a, c.b} {
				calls.Go(func() {
					if _, err := handle(t.Context(), s, request, g.work); err != nil {
						t.Error(err)
					}
				})
			}
			synctest.Wait()
			close(g.open)
			calls.Wait()
			if g.runs.Load() != c.runs {
				t.Errorf("%s: %d runs, want %d", name, g.runs.Load(), c.runs)
			}
		})
	}
}

func TestSharedWorkStopsWithItsLastCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, g := New(Config{Memory: 1 << 30}), &gate{open: make(chan struct{})}
		var cancels []context.CancelFunc
		for range 2 {
			ctx, cancel := context.WithCancel(t.Context())
			cancels = append(cancels, cancel)
			go func() {
				_, err := handle(ctx, s, requestOf("m"), g.work)
				wantStatus(t, err, connect.CodeCanceled, "")
			}()
			synctest.Wait()
		}
		for want, cancel := range cancels {
			cancel()
			synctest.Wait()
			if got := int(g.cancelled.Load()); got != want {
				t.Errorf("after caller %d left, the work was cancelled %d times", want+1, got)
			}
		}
	})
}

func TestWorkWaitsForRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, g := New(Config{Memory: 1 << 30}), &gate{open: make(chan struct{})}
		slots := 2 * runtime.GOMAXPROCS(0)
		for i := range slots + 1 {
			go func() { _, _ = handle(t.Context(), s, requestOf(string(make([]byte, i))), g.work) }()
		}
		synctest.Wait()
		if got := int(g.runs.Load()); got != slots {
			t.Errorf("%d run at once, want %d", got, slots)
		}
		close(g.open)
		synctest.Wait()
		if got := int(g.runs.Load()); got != slots+1 {
			t.Errorf("%d ran in all, want %d", got, slots+1)
		}
	})
}

func TestAPanicHarmsOnlyItsRequest(t *testing.T) {
	for _, s := range []*Service{Local(), New(Config{Memory: 1 << 30})} {
		for range 4 * runtime.GOMAXPROCS(0) { // more than there are slots to leak
			_, err := handle(t.Context(), s, requestOf("m"), func(context.Context, *call) (*pb.ProveResponse, error) { panic("boom") })
			wantStatus(t, err, connect.CodeInternal, "boom")
			if bug, ok := errors.AsType[*PanicError](err); !ok || len(bug.Stack) == 0 {
				t.Errorf("no stack in %v", err)
			}
		}
		_, err := proveManifest(t, s, byContent(shopManifest(t)))
		noError(t, err)
	}
}

func TestWhatThisVersionDoesNotKnowIsRefused(t *testing.T) {
	newer := &pb.Options{}
	newer.ProtoReflect().SetUnknown(protowire.AppendVarint(protowire.AppendTag(nil, 99, protowire.VarintType), 1))
	for cause, request := range map[string]*pb.ProveRequest{
		"Options has a field":                     {Options: newer},
		"options.no_assume[0]: 99 is no":          {Options: &pb.Options{NoAssume: []pb.Assumption{99}}},
		"selection.indirect_selection: 99 is no ": {Selection: &pb.Selection{IndirectSelection: 99}},
	} {
		_, err := Local().Prove(t.Context(), request)
		wantStatus(t, err, connect.CodeInvalidArgument, cause)
	}
}
