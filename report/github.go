package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
)

var workflowCommands = map[pb.Severity]string{
	pb.Severity_SEVERITY_NOTE: "notice", pb.Severity_SEVERITY_WARNING: "warning", pb.Severity_SEVERITY_ERROR: "error",
}

// GitHub writes the workflow commands that GitHub Actions turns into annotations, then the summary.
func GitHub(w io.Writer, response *pb.ProveResponse, options Options) error {
	message := strings.NewReplacer("%", "%25", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	out := bufio.NewWriter(w)
	for _, alert := range alerts(response) {
		fmt.Fprintf(out, "::%s title=dbtprove %s", workflowCommands[alert.GetSeverity()], property.Replace(alert.GetCode()))
		at := alert.GetLocation()
		if at.GetFile() != "" {
			fmt.Fprintf(out, ",file=%s", property.Replace(strings.Map(printable, options.file(at))))
		}
		if at.GetLine() > 0 {
			fmt.Fprintf(out, ",line=%d", at.GetLine())
		}
		if at.GetColumn() > 0 {
			fmt.Fprintf(out, ",col=%d", at.GetColumn())
		}
		// The log shows only the message, and annotations past GitHub's limit are only in the log.
		said := alert.GetMessage()
		if place := options.place(at); place != "" {
			said += " (" + place + ")"
		}
		fmt.Fprintf(out, "::%s\n", message.Replace(inert(strings.Map(printableOr('\n'), said), false)))
	}
	proved, rest := totals(response.GetSummary())
	fmt.Fprintln(out, proved, rest)
	return out.Flush()
}
