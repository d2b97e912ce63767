package server_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"connectrpc.com/connect"

	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
	"github.com/dbtprove/dbtprove/prover/provertest"
	"github.com/dbtprove/dbtprove/server"
)

func TestSuggestReadsOnlyWhatTheServerAllows(t *testing.T) {
	manifest, _ := provertest.Project{Sources: map[string]string{"raw": ""}}.JSON(t)
	outside := t.TempDir()
	root := filepath.Join(outside, "root")
	page := &fstest.MapFile{Data: []byte("| Column | Notes |\n|-|-|\n| id | Unique. |\n")}
	if err := errors.Join(os.CopyFS(outside, fstest.MapFS{"raw.md": page, "root/docs/raw.md": page}), os.Symlink(outside, filepath.Join(root, "link"))); err != nil {
		t.Fatal(err)
	}
	suggest := func(root string, request *pb.SuggestRequest) (*pb.SuggestResponse, error) {
		request.Manifest = &pb.Artifact{Source: &pb.Artifact_Content{Content: manifest}}
		return server.New(server.Config{Root: root, Memory: 1 << 30}).Suggest(t.Context(), request)
	}

	response, err := suggest(root, &pb.SuggestRequest{DocumentsPath: "docs"})
	if err != nil || len(response.GetSuggestions()) != 1 || response.GetSuggestions()[0].GetEvidence()[0].GetSource() != "docs/raw.md" {
		t.Errorf("got %v, %v", response, err)
	}
	for _, c := range []struct {
		root    string
		request *pb.SuggestRequest
		want    connect.Code
	}{
		{root, &pb.SuggestRequest{DocumentsPath: ".."}, connect.CodePermissionDenied},
		{root, &pb.SuggestRequest{DocumentsPath: "link"}, connect.CodePermissionDenied},
		{root, &pb.SuggestRequest{DocumentsPath: "none"}, connect.CodeNotFound},
		{"", &pb.SuggestRequest{DocumentsPath: "docs"}, connect.CodeFailedPrecondition},
		{root, &pb.SuggestRequest{Datahub: &pb.DataHubUse{}}, connect.CodeFailedPrecondition},
	} {
		if _, err := suggest(c.root, c.request); connect.CodeOf(err) != c.want {
			t.Errorf("%v: got %v, want %v", c.request.GetDocumentsPath(), err, c.want)
		}
	}
}
