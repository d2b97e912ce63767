// Package plaintext takes text as people save and type it.
package plaintext

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrEncoding is the error of Decode.
var ErrEncoding = errors.New("it is not UTF-8 text; save it as UTF-8")

// Decode returns a file's text in UTF-8, without a byte order mark.
func Decode(file []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), file)
	if err != nil || !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return nil, ErrEncoding
	}
	return text, nil
}

// ReadFile decodes the file at path. An error names it.
func ReadFile(path string) ([]byte, error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, err := Decode(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

// OneLine puts one space for each run of white space, and none at the ends.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
