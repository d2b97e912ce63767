module github.com/dbtprove/dbtprove

go 1.26.0

require (
	connectrpc.com/connect v1.21.1 // indirect
	github.com/aymanbagabas/go-udiff v0.4.2 // indirect
	github.com/go-json-experiment/json v1.27.2 // indirect
	github.com/jinzhu/inflection v1.0.0 // indirect
	github.com/modelcontextprotocol/go-sdk v1.9.1 // indirect
	github.com/yuin/goldmark/v2 v2.1.17 // indirect
	go.yaml.in/yaml/v3 v3.0.6 // indirect
	google.golang.org/protobuf v1.36.12 // indirect
)

tool (
	connectrpc.com/connect/cmd/protoc-gen-connect-go
	google.golang.org/protobuf/cmd/protoc-gen-go
)
