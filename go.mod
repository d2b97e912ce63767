module github.com/dbtprove/dbtprove

go 1.26.0

require (
	connectrpc.com/connect v1.21.1 // indirect
	github.com/go-json-experiment/json v1.27.2 // indirect
	google.golang.org/protobuf v1.36.12 // indirect
)

tool (
	connectrpc.com/connect/cmd/protoc-gen-connect-go
	google.golang.org/protobuf/cmd/protoc-gen-go
)
