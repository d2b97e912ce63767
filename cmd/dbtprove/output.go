package main

import (
	"bytes"
	"io"
	"os"

	"github.com/fatih/color"
	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	"github.com/dbtprove/dbtprove/report"
)

// outputFlags say where a command's report goes, and whether in colour.
type outputFlags struct {
	file, color string
}

func (f *outputFlags) register(cmd *cobra.Command) {
	f.color = "auto"
	choiceFlag(cmd, &f.color, "color", "when to use colour", "auto", "always", "never")
	pathFlag(cmd, &f.file, "output", "write the report to this file")
	markNotFromProject(cmd, "output")
}

// colored heeds NO_COLOR and TERM, and is false unless the report goes to a terminal.
func (f *outputFlags) colored(cmd *cobra.Command) bool {
	return f.color == "always" || f.color == "auto" && f.file == "" && cmd.OutOrStdout() == os.Stdout && !color.NoColor
}

// write sends what render writes to the standard output or, once it is whole, to the file.
func (f *outputFlags) write(cmd *cobra.Command, render func(io.Writer) error) error {
	if f.file == "" {
		return render(cmd.OutOrStdout())
	}
	var whole bytes.Buffer
	if err := render(&whole); err != nil {
		return err
	}
	return os.WriteFile(f.file, whole.Bytes(), 0o666)
}

// viewFlags choose between the two views of a result: text and JSON.
type viewFlags struct {
	outputFlags
	format string
}

func (f *viewFlags) register(cmd *cobra.Command) {
	f.format = "text"
	choiceFlag(cmd, &f.format, "format", "the report's format", "text", "json")
	f.outputFlags.register(cmd)
}

func (f *viewFlags) json() bool { return f.format == "json" }

// print writes the result as JSON, or else what text makes of it.
func (f *viewFlags) print(cmd *cobra.Command, result proto.Message, text func(io.Writer) error) error {
	if f.json() {
		return f.write(cmd, func(w io.Writer) error { return report.JSON(w, result) })
	}
	return f.write(cmd, text)
}
