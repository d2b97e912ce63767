package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// must is for errors that only a misspelt flag name in this package can cause.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

// pathFlag adds a flag that names a file. In the settings file, it is relative to the project.
func pathFlag(cmd *cobra.Command, value *string, name, usage string) {
	cmd.Flags().Var((*filePath)(value), name, usage)
	must(cmd.MarkFlagFilename(name))
}

// folderFlag is pathFlag for a folder.
func folderFlag(cmd *cobra.Command, value *string, name, usage string) {
	cmd.Flags().StringVar(value, name, "", usage)
	must(cmd.MarkFlagDirname(name))
}

// isPathFlag reports whether the flag was marked with MarkFlagFilename or MarkFlagDirname.
func isPathFlag(flag *pflag.Flag) bool {
	_, file := flag.Annotations[cobra.BashCompFilenameExt]
	_, dir := flag.Annotations[cobra.BashCompSubdirsInDir]
	return file || dir
}

type filePath string

func (p *filePath) Type() string          { return "file" }
func (p *filePath) String() string        { return string(*p) }
func (p *filePath) Set(text string) error { *p = filePath(text); return nil }

// choiceFlag adds a flag that takes one of a few words. What value holds is its default.
func choiceFlag(cmd *cobra.Command, value *string, name, usage string, choices ...string) {
	cmd.Flags().Var(&choice{value, choices}, name, usage+": "+strings.Join(choices, ", "))
	completeWith(cmd, name, choices)
}

func completeWith(cmd *cobra.Command, flag string, words []string) {
	must(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
}

// keyword spells a word as the program does, whatever its case and the spaces around it.
func keyword(text string) string { return strings.ToLower(strings.TrimSpace(text)) }

type choice struct {
	value   *string
	choices []string
}

func (c *choice) Type() string   { return "string" }
func (c *choice) String() string { return *c.value }

func (c *choice) Set(text string) error {
	*c.value = keyword(text)
	if !slices.Contains(c.choices, *c.value) {
		return fmt.Errorf("expected one of %s", strings.Join(c.choices, ", "))
	}
	return nil
}

// byteSize is a flag such as 512MiB or 2GB.
type byteSize int64

func (b *byteSize) Type() string { return "size" }

func (b *byteSize) String() string {
	if *b == 0 {
		return "0"
	}
	return humanize.IBytes(uint64(*b))
}

func (b *byteSize) Set(text string) error {
	size, err := humanize.ParseBytes(text)
	if err != nil || size == 0 || size > 1<<50 {
		return errors.New("expected a size such as 512MiB or 2GB")
	}
	*b = byteSize(size)
	return nil
}
