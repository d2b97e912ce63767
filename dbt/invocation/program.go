package invocation

import (
	"fmt"
	"os/exec"
	"path/filepath"
)

// Program finds dbt by its name or path. The result is absolute, since dbt may run in another folder.
func Program(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("cannot find dbt: %w; install it, or name it with --dbt", err)
	}
	return filepath.Abs(path)
}
