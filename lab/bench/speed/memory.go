package main

import (
	"context"
	"fmt"
	"os"

	"github.com/dbtprove/dbtprove/lab/bench/internal/serve"
	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
	"github.com/dbtprove/dbtprove/server/sidecar"
)

// memory sends each kind of request to a server that has just enough memory to admit it.
func memory() {
	artifact := func(name string) *pb.Artifact { return &pb.Artifact{Source: &pb.Artifact_Path{Path: name}} }
	manifest, catalog := artifact("manifest.json"), artifact("catalog.json")
	size := must(os.Stat(large+"/manifest.json")).Size() + must(os.Stat(large+"/catalog.json")).Size()
	proving := func(request *pb.ProveRequest) func(client) {
		request.Manifest, request.Catalog = manifest, catalog
		return func(c client) { must(c.Prove(context.Background(), request)) }
	}
	table("The server's memory, with 10,000 models", "Request", "CPU time", "`--memory`", "Peak")
	for _, r := range []struct {
		name   string
		effort int64
		send   func(client)
	}{
		{"`Prove` of verdicts", 1, proving(&pb.ProveRequest{VerdictsOnly: true})},
		{"`Prove` with its plan", 1, proving(&pb.ProveRequest{})},
		{"that with advice", 2, proving(&pb.ProveRequest{Extras: &pb.Extras{Advice: true}})},
		{"`Suggest`", 1, func(c client) {
			must(c.Suggest(context.Background(), &pb.SuggestRequest{Manifest: manifest, Catalog: catalog}))
		}},
	} {
		limit := (12*r.effort*size>>20 + 1) << 20
		server := must(serve.Start(program, "--root", large, "--memory", fmt.Sprint(limit)))
		func() {
			defer func() { check(server.Stop()) }()
			grpc := must(sidecar.NewClient(server.Address, sidecar.Credentials{}))
			defer grpc.Close()
			r.send(grpc)
		}()
		spent := costOf(server.State())
		row(r.name, duration(spent.cpu), fmt.Sprintf("%d MiB", limit>>20), atMost(1, spent.peak/float64(limit), percent))
	}
}
