package server

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"connectrpc.com/connect"
)

// openRoot opens the root, and returns path as it is called from there. The root is looked up at
// each call, since a deployment may swap it.
func openRoot(root, path string) (*os.Root, string, error) {
	if root == "" {
		return nil, "", connect.NewError(connect.CodeFailedPrecondition,
			errors.New("this server reads no files: send the content, or start it with --root"))
	}
	dir, err := os.OpenRoot(root)
	if err != nil {
		return nil, "", connect.NewError(connect.CodeFailedPrecondition, fmt.Errorf("the server's root: %w", err))
	}
	if absolute, err := filepath.Abs(root); err == nil && filepath.IsAbs(path) {
		if relative, err := filepath.Rel(absolute, path); err == nil {
			path = relative
		}
	}
	return dir, path, nil
}

// openUnder opens a regular file that lies under root, also once links are followed.
func openUnder(root, path string) (*os.File, error) {
	dir, path, err := openRoot(root, path)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	switch info, err := dir.Stat(path); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular(): // opening a pipe would block
		return nil, invalid(fmt.Errorf("%s is not a regular file", path))
	}
	return dir.Open(path)
}

// fileError gives a status to an error from opening path.
func fileError(path string, err error) error {
	cause, ok := errors.AsType[*fs.PathError](err)
	switch {
	case hasStatus(err) || !ok:
		return err
	case errors.Is(err, fs.ErrNotExist):
		return connect.NewError(connect.CodeNotFound, fmt.Errorf("%s: no such file", path))
	default:
		return connect.NewError(connect.CodePermissionDenied, fmt.Errorf("%s: %w", path, cause.Err))
	}
}
