package main

import (
	"bytes"
	"context"
	"io"
	"os"

	"github.com/fatih/color"
	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"github.com/dbtprove/dbtprove/internal/progress"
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

// showProgress reports on the work done under ctx until hide is called, if a person is watching.
func showProgress(cmd *cobra.Command) (ctx context.Context, hide func()) {
	if cmd.ErrOrStderr() != os.Stderr || !isatty.IsTerminal(os.Stderr.Fd()) || os.Getenv("TERM") == "dumb" {
		return cmd.Context(), func() {}
	}
	return progress.Show(cmd.Context(), color.Error)
}
