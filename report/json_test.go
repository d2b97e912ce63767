package report_test

import (
	"bytes"
	"fmt"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
	"github.com/dbtprove/dbtprove/report"
)

func TestJSONReadsBackAcrossBatches(t *testing.T) {
	for _, n := range []int{0, 1, 64, 65, 1000} {
		want, got := &pb.ProveResponse{}, &pb.ProveResponse{}
		for i := range n {
			want.Tests = append(want.Tests, &pb.TestResult{Name: fmt.Sprintf("\"test\"\n%d", i)})
			want.Findings, want.Summary = append(want.Findings, &pb.Finding{}), &pb.Summary{Models: int32(i)}
		}
		var text bytes.Buffer
		if err := report.JSON(&text, want); err != nil {
			t.Fatal(err)
		}
		if lines := bytes.Count(text.Bytes(), []byte("\n")); lines != 1 {
			t.Errorf("%d tests took %d lines", n, lines)
		}
		if err := protojson.Unmarshal(text.Bytes(), got); err != nil || !proto.Equal(got, want) {
			t.Errorf("%d tests read back differently: %v", n, err)
		}
	}
}
