package dbt

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/dbtprove/dbtprove/internal/plaintext"
)

// unmarshal decodes JSON as Python does: of two members with one name the last
// wins. Not looking for them also saves a set of names per object.
func unmarshal(data []byte, into any) error {
	return json.Unmarshal(data, into, jsontext.AllowDuplicateNames(true))
}

func readFile[T any](path string, parse func(name string, data []byte) (*T, error)) (*T, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return parse(path, data)
}

// artifact is the UTF-8 text of one of dbt's files.
type artifact struct {
	name string
	text []byte
}

// schema is a kind of artifact, as its schema URL names it, and the versions read.
type schema struct {
	kind     string
	versions []string
}

// decodeArtifact decodes data into a struct, of which metadata is a field.
func decodeArtifact(name string, data []byte, want schema, into any, metadata *Metadata) error {
	a := artifact{name, data}
	if !bytes.HasPrefix(data, []byte(`{"`)) { // spares the usual file a copy
		var err error
		if a.text, err = plaintext.Decode(data); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	if len(bytes.TrimSpace(a.text)) == 0 {
		return fmt.Errorf("%s: the file is empty", name)
	}
	err := unmarshal(a.text, into)
	if err != nil {
		if quoted, found := quoteNonFinite(a.text); found {
			a.text, err = quoted, unmarshal(quoted, into)
		}
	}
	if err == nil {
		return want.check(name, metadata)
	}
	// Another artifact or version explains a misfit better than its place does.
	var head struct {
		Metadata Metadata `json:"metadata"`
	}
	if unmarshal(a.text, &head) == nil {
		if err := want.check(name, &head.Metadata); err != nil {
			return err
		}
	}
	return a.locate(err)
}

func (s schema) check(name string, m *Metadata) error {
	parts := strings.Split(strings.TrimSuffix(m.SchemaVersion, ".json"), "/")
	if len(parts) < 2 {
		return fmt.Errorf("%s: not a dbt %s file: metadata.dbt_schema_version is missing or is no schema URL", name, s.kind)
	}
	kind, version := parts[len(parts)-2], parts[len(parts)-1]
	if kind != s.kind {
		return fmt.Errorf("%s: expected a dbt %s file, found a %s file", name, s.kind, kind)
	}
	if !slices.Contains(s.versions, version) {
		return fmt.Errorf("%s: %s schema %s, written by dbt %s, is not supported; dbtprove reads %s (dbt 1.7 to 2)",
			name, kind, version, m.DBTVersion, strings.Join(s.versions, " and "))
	}
	return nil
}

// valueError is a fault in a value that a decoder has passed. Any place in it counts from that value.
type valueError struct {
	error
	offset int64
	within jsontext.Pointer
}

// misfit places an error, if there is one, in the value that d has just read.
func misfit(d *jsontext.Decoder, value []byte, err error) error {
	if err == nil {
		return nil
	}
	return &valueError{err, d.InputOffset() - int64(len(value)), d.StackPointer()}
}

// locate rewrites an error from decoding as "file:line:column: cause (at pointer)".
func (a artifact) locate(err error) error {
	var (
		offset int64
		within jsontext.Pointer
		cause  string
	)
	if e, ok := errors.AsType[*valueError](err); ok {
		err, offset, within = e.error, e.offset, e.within
	}
	if e, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset, within, cause = offset+e.ByteOffset, within+e.JSONPointer, "invalid JSON: "+e.Err.Error()
		if errors.Is(err, io.ErrUnexpectedEOF) {
			cause = "the JSON is cut short"
		}
	} else if e, ok := errors.AsType[*json.SemanticError](err); ok {
		offset, within, cause = offset+e.ByteOffset, within+e.JSONPointer, "expected "+jsonTypeOf(e.GoType)
	} else {
		cause = err.Error()
	}
	before := a.text[:min(offset, int64(len(a.text)))]
	line, column := bytes.Count(before, []byte("\n"))+1, len(before)-bytes.LastIndexByte(before, '\n')
	if within != "" {
		cause += " (at " + string(within) + ")"
	}
	return fmt.Errorf("%s:%d:%d: %s", a.name, line, column, cause)
}

func jsonTypeOf(t reflect.Type) string {
	switch {
	case t == nil:
		return "another value"
	case t.Kind() == reflect.String:
		return "a string"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case t.Kind() == reflect.Slice:
		return "a list"
	case t.Kind() == reflect.Struct || t.Kind() == reflect.Map:
		return "an object"
	}
	return "a number"
}
