package main

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
	"github.com/dbtprove/dbtprove/testgen/datahub/datahubtest"
	"github.com/dbtprove/dbtprove/testgen/validate"
)

// validated returns the tests that fail on generated rows. Each defect names a table, whose last
// row it repeats, and a column and a value to put in the copy.
func validated(t *testing.T, response *pb.SuggestResponse, withRefused bool, defects [][3]string) (failed []string) {
	t.Helper()
	options := validate.Options{DBT: datahubtest.Program(t, "dbt"), Folder: t.TempDir(), WithRefused: withRefused}
	scratch, err := validate.Write(response, options)
	if err != nil {
		t.Fatal(err)
	}
	for _, defect := range defects {
		name := filepath.Join(options.Folder, "rows", defect[0]+".csv")
		data, _ := os.ReadFile(name)
		rows, _ := csv.NewReader(bytes.NewReader(data)).ReadAll()
		added := slices.Clone(rows[len(rows)-1])
		added[slices.Index(rows[0], defect[1])] = defect[2]
		var out bytes.Buffer
		if err := errors.Join(csv.NewWriter(&out).WriteAll(append(rows, added)), os.WriteFile(name, out.Bytes(), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	validation, err := scratch.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range validation.GetTests() {
		if test.GetStatus() == "fail" {
			failed = append(failed, testKey(test))
		} else if test.GetStatus() != "pass" {
			t.Errorf("%s: %s: %s", testKey(test), test.GetStatus(), test.GetMessage())
		}
	}
	return failed
}

func expectFailures(t *testing.T, got []string, want ...string) {
	t.Helper()
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Errorf("these failed: %q\nwant: %q", got, want)
	}
}

func TestValidateOnTheProjectsOwnTarget(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../../examples/shop")); err != nil {
		t.Fatal(err)
	}
	dbtIn(t, dir, "build", "--exclude-resource-type", "test")
	files := func() map[string]string {
		all := map[string]string{}
		_ = filepath.WalkDir(dir, func(name string, _ fs.DirEntry, _ error) error {
			if data, err := os.ReadFile(name); err == nil && filepath.Ext(name) != ".duckdb" {
				all[name] = string(data)
			}
			return nil
		})
		return all
	}
	before := files()
	validation := &pb.Validation{}
	runForJSON(t, 1, validation, "validate", dir, "--target", "dev", "--with-refused")
	if !maps.Equal(files(), before) {
		t.Error("the project's files have changed")
	}
	statuses := map[string]string{}
	for _, test := range validation.GetTests() {
		if statuses[testKey(test)] = test.GetStatus(); !test.GetRefused() && test.GetStatus() != "pass" && test.GetStatus() != "skipped" {
			t.Errorf("%s: %s", testKey(test), test.GetMessage())
		}
	}
	if statuses["stg_payments.order_id relationships"] != "pass" || statuses["stg_customers.email not_null"] != "fail" {
		t.Errorf("got %v", statuses)
	}
}
