package runner

import (
	"os"

	"google.golang.org/protobuf/proto"

	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
)

// Settings are what the user says of proving, whoever starts dbt.
type Settings struct {
	Prover  Prover
	Options *pb.Options
	// Catalog takes the place of the one in dbt's target folder, and NoCatalog leaves that out.
	Catalog   *pb.Artifact
	NoCatalog bool
	// Results hold their content, since the run may overwrite their files.
	Results []*pb.Artifact
	Verify  bool
	Ignore  []string
}

// addTo adds the settings to an opening.
func (s Settings) addTo(opening *pb.Opening) {
	opening.Catalog = s.catalog(opening.GetCatalog())
	proto.Merge(opening, &pb.Opening{Options: s.Options, Run: &pb.Run{Results: s.Results}, Verify: s.Verify, Ignore: s.Ignore})
}

func (s Settings) catalog(found *pb.Artifact) *pb.Artifact {
	switch {
	case s.NoCatalog:
		return nil
	case s.Catalog != nil:
		return s.Catalog
	}
	return found
}

// readArtifact returns a file's content, or nil if there is none to be had.
func readArtifact(path string) *pb.Artifact {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	return &pb.Artifact{Source: &pb.Artifact_Content{Content: content}}
}
