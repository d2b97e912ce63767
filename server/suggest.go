package server

import (
	"context"
	"errors"

	"connectrpc.com/connect"

	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
)

// Suggest implements the RPC.
func (s *Service) Suggest(context.Context, *pb.SuggestRequest) (*pb.SuggestResponse, error) {
	return nil, connect.NewError(connect.CodeUnimplemented, errors.New("suggest is not built yet"))
}
