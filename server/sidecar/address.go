package sidecar

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"strings"
)

// DefaultAddress is where a server listens unless told otherwise.
const DefaultAddress = "127.0.0.1:7683"

// SplitAddress reads "HOST:PORT", "unix:PATH" or "unix://PATH" into what package net takes.
func SplitAddress(address string) (network, rest string) {
	if path, ok := strings.CutPrefix(address, "unix:"); ok {
		return "unix", strings.TrimPrefix(path, "//")
	}
	return "tcp", address
}

// listen opens the address. One that other machines can reach is refused unless callers are authenticated.
func listen(address string, authenticated bool) (net.Listener, error) {
	network, rest := SplitAddress(address)
	if network == "unix" {
		return listenUnix(rest)
	}
	resolved, err := net.ResolveTCPAddr(network, rest)
	if err != nil {
		return nil, fmt.Errorf("--listen takes HOST:PORT or unix:PATH: %w", err)
	}
	if !resolved.IP.IsLoopback() && !authenticated {
		return nil, fmt.Errorf("other machines can reach %s: set a token (DBTPROVE_TOKEN or --token-file) "+
			"or require client certificates (--tls-client-ca)", address)
	}
	return net.ListenTCP(network, resolved)
}

// listenUnix makes a socket that only this user can open, in place of one that a dead server left.
func listenUnix(path string) (net.Listener, error) {
	if info, err := os.Lstat(path); err == nil && info.Mode().Type() == fs.ModeSocket {
		if conn, err := net.Dial("unix", path); err == nil {
			return nil, errors.Join(fmt.Errorf("a server already listens on %s", path), conn.Close())
		}
		if err := os.Remove(path); err != nil {
			return nil, err
		}
	}
	listener, err := net.Listen("unix", path)
	if err != nil {
		return nil, err
	}
	if err := os.Chmod(path, 0o600); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}
