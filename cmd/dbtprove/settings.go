package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"github.com/dbtprove/dbtprove/internal/plaintext"
)

// settingsFile lies beside dbt_project.yml. Its keys are the names of flags, at the top for every
// command that has the flag, or under a command's name for that command alone.
const settingsFile = "dbtprove.yml"

// notFromProject annotates the flags that the settings file may not set: those by which a project
// under review could send out, or overwrite, the reviewer's files.
const notFromProject = "dbtprove_not_from_project"

func markNotFromProject(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		must(cmd.Flags().SetAnnotation(name, notFromProject, nil))
	}
}

// rivals annotates a flag with the others that settle the same matter, such as --catalog and
// --no-catalog. Once one of them is given, a weaker source sets none.
const rivals = "dbtprove_rivals"

func markRivals(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		must(cmd.Flags().SetAnnotation(name, rivals, names))
	}
}

// overruled names the flags that have a rival set, or are set themselves and have rivals.
func overruled(cmd *cobra.Command) (names []string) {
	cmd.Flags().Visit(func(flag *pflag.Flag) { names = append(names, flag.Annotations[rivals]...) })
	return names
}

// applySettings fills each flag that was not given from the environment or, failing that, from
// the project's settings file.
func applySettings(cmd *cobra.Command, args []string) error {
	if err := applyEnvironment(cmd); err != nil {
		return err
	}
	if !takesProject(cmd) {
		return nil
	}
	dir, err := projectDir(cmd, args)
	if err != nil {
		return err
	}
	path := filepath.Join(dir, settingsFile)
	data, err := plaintext.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		warnOfMisnamedSettings(cmd, dir)
		return nil
	} else if err != nil {
		return err
	}
	var document yaml.Node
	if err := yaml.Unmarshal(data, &document); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	} else if document.IsZero() {
		return nil
	}
	return settings{cmd, path, overruled(cmd)}.apply(document.Content[0], commandsOfProjects(cmd.Root()))
}

func warnOfMisnamedSettings(cmd *cobra.Command, dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if slices.Contains([]string{settingsFile, "dbtprove.yaml", settingsFile + ".txt"}, strings.ToLower(entry.Name())) {
			cmd.PrintErrf("dbtprove: %s is not read; name it %s\n", filepath.Join(dir, entry.Name()), settingsFile)
		}
	}
}

func applyEnvironment(cmd *cobra.Command) (err error) {
	settled := overruled(cmd)
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		variable := "DBTPROVE_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		if value := strings.TrimSpace(os.Getenv(variable)); value != "" && !flag.Changed && !slices.Contains(settled, flag.Name) && err == nil {
			if err = cmd.Flags().Set(flag.Name, value); err != nil {
				err = fmt.Errorf("%s: %w", variable, err)
			}
		}
	})
	return err
}

func commandsOfProjects(root *cobra.Command) []*cobra.Command {
	return slices.DeleteFunc(slices.Clone(root.Commands()), func(c *cobra.Command) bool { return !takesProject(c) })
}

// settings applies one file to the running command.
type settings struct {
	cmd       *cobra.Command
	path      string
	overruled []string
}

func (s settings) errorAt(node *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", s.path, node.Line, fmt.Sprintf(format, args...))
}

// apply reads a mapping that speaks of the given commands. All of it is checked, whichever runs.
func (s settings) apply(mapping *yaml.Node, commands []*cobra.Command) error {
	if mapping.Tag == "!!null" {
		return nil
	}
	if mapping.Kind != yaml.MappingNode {
		return s.errorAt(mapping, "expected flags and their values, such as `trust-upstream-tests: true`")
	}
	var flags [][]*yaml.Node
	seen := map[string]bool{}
	for pair := range slices.Chunk(mapping.Content, 2) {
		key := pair[0]
		key.Value = strings.ReplaceAll(strings.ToLower(key.Value), "_", "-")
		if seen[key.Value] {
			return s.errorAt(key, "%s is set twice", key.Value)
		}
		seen[key.Value] = true
		// A command's own section goes first, and so wins.
		if i := slices.IndexFunc(commands, func(c *cobra.Command) bool { return c.Name() == key.Value }); i < 0 {
			flags = append(flags, pair)
		} else if err := s.apply(pair[1], commands[i:i+1]); err != nil {
			return err
		}
	}
	for _, pair := range flags {
		if err := s.set(pair[0], pair[1], commands); err != nil {
			return err
		}
	}
	return nil
}

func (s settings) set(key, value *yaml.Node, commands []*cobra.Command) error {
	owner := slices.IndexFunc(commands, func(c *cobra.Command) bool { return c.Flags().Lookup(key.Value) != nil })
	if owner < 0 {
		return s.errorAt(key, "there is no flag --%s", key.Value)
	}
	if _, barred := commands[owner].Flags().Lookup(key.Value).Annotations[notFromProject]; barred {
		return s.errorAt(key, "--%s can be set only as a flag or in the environment", key.Value)
	}
	flag := s.cmd.Flags().Lookup(key.Value)
	if flag == nil || flag.Changed || slices.Contains(s.overruled, flag.Name) || !slices.Contains(commands, s.cmd) {
		return nil
	}
	values, err := flagValues(flag, value)
	if err != nil {
		return s.errorAt(value, "%s takes %v", key.Value, err)
	}
	for _, v := range values {
		if isPathFlag(flag) && !filepath.IsAbs(v) {
			v = filepath.Join(filepath.Dir(s.path), strings.ReplaceAll(v, `\`, "/")) // the file is shared between systems
		}
		if err := s.cmd.Flags().Set(flag.Name, v); err != nil {
			return s.errorAt(value, "%v", err)
		}
	}
	return nil
}

// flagValues gives a YAML value as the arguments of a flag. Its error says what was expected.
func flagValues(flag *pflag.Flag, value *yaml.Node) ([]string, error) {
	var (
		on   bool
		one  string
		many []string
	)
	_, repeats := flag.Value.(pflag.SliceValue)
	switch {
	case value.Tag == "!!null":
		return nil, nil
	case flag.Value.Type() == "bool" && value.Decode(&on) == nil: // also yes and no, as in dbt's files
		return []string{fmt.Sprint(on)}, nil
	case value.Decode(&one) == nil:
		return []string{one}, nil
	case !repeats:
		return nil, errors.New("one value")
	case value.Decode(&many) == nil:
		return many, nil
	}
	return nil, errors.New("a value or a list of them")
}
