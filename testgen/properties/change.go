package properties

import (
	"errors"
	"os"
	"path"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Change is a file before and after. Before is empty for a new file.
type Change struct {
	Path          string
	Before, After string
}

// Diff returns the changes as a patch.
func (p Plan) Diff() string {
	var diff strings.Builder
	for _, c := range p.Changes {
		diff.WriteString(udiff.Unified("a/"+c.Path, "b/"+c.Path, c.Before, c.After))
	}
	return diff.String()
}

// Save writes the change under the project's folder. A file is replaced whole or not at all.
func (c Change) Save(folder string) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	info, err := root.Lstat(c.Path)
	if err != nil || !info.Mode().IsRegular() { // new, or a link that must stay one
		return errors.Join(root.MkdirAll(path.Dir(c.Path), 0o777), root.WriteFile(c.Path, []byte(c.After), 0o666))
	}
	temporary := c.Path + ".dbtprove"
	defer root.Remove(temporary) //nolint:errcheck // it is gone if all went well
	if err := errors.Join(root.WriteFile(temporary, []byte(c.After), 0o600), root.Chmod(temporary, info.Mode())); err != nil {
		return err
	}
	return root.Rename(temporary, c.Path)
}
