package main

import (
	"path/filepath"
	"strings"
	"testing"
)

// settingsOf returns the flags of `check` once the project's settings file and the arguments are applied.
func settingsOf(t *testing.T, file string, args ...string) (dir string, value func(flag string) string) {
	t.Helper()
	dir = folderOf(t, map[string]string{settingsFile: file})
	cmd, _, err := newRootCommand().Find([]string{"check"})
	if err == nil {
		err = cmd.ParseFlags(args)
	}
	if err == nil {
		err = applySettings(cmd, []string{dir})
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir, func(flag string) string { return cmd.Flag(flag).Value.String() }
}

func TestFlagsBeatEnvironmentBeatsFile(t *testing.T) {
	t.Setenv("DBTPROVE_DIALECT", "environment")
	t.Setenv("DBTPROVE_IGNORE", "a,b")
	t.Setenv("DBTPROVE_NO_CATALOG", "true")
	dir, value := settingsOf(t, `
dialect: file
ignore: [c]
selector: nightly
exclude: ["tag:a,tag:b", old]
trust_upstream_tests: yes
explain: true
manifest: build/manifest.json
format: text
check:
  format: json
`, "--dialect=flag", "--explain=false", "--select=orders", "--catalog=c.json")
	for flag, want := range map[string]string{
		"dialect": "flag", "explain": "false", "ignore": "[a,b]", "trust-upstream-tests": "true",
		"exclude": `["tag:a,tag:b",old]`, "manifest": filepath.Join(dir, "build", "manifest.json"),
		"format": "json", "selector": "", "no-catalog": "false",
	} {
		if got := value(flag); got != want {
			t.Errorf("--%s is %s, want %s", flag, got, want)
		}
	}
}

func TestSettingsAsEditorsSaveThem(t *testing.T) {
	const clean = "# Settings\ndialect: duckdb\n"
	for _, file := range []string{clean, "\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), asPowerShellSaves(clean), "Dialect : duckdb ", "---\n" + clean + "check:\n"} {
		if _, value := settingsOf(t, file); value("dialect") != "duckdb" {
			t.Errorf("%q gives %q", file, value("dialect"))
		}
	}
	for _, file := range []string{"", "# nothing\n", "---\n", "dialect:\n"} {
		if _, value := settingsOf(t, file); value("dialect") != "" {
			t.Errorf("%q gives %q", file, value("dialect"))
		}
	}
}

func TestBadSettings(t *testing.T) {
	for file, cause := range map[string]string{
		"explain: true\ntrust: true":    "dbtprove.yml:2: there is no flag --trust",
		"check:\n  listen: x":           "dbtprove.yml:2: there is no flag --listen",
		"explain: perhaps":              `dbtprove.yml:1: invalid argument "perhaps"`,
		"dialect: [a, b]":               "dbtprove.yml:1: dialect takes one value",
		"select: {a: b}":                "dbtprove.yml:1: select takes a value or a list",
		"explain: true\nexplain: false": "dbtprove.yml:2: explain is set twice",
		"- explain":                     "dbtprove.yml:1: expected flags",
		"explain: [":                    "dbtprove.yml: yaml: line 1",
		"server: unix:absent":           "--server can be set only as a flag",
		"check: {output: x}":            "--output can be set only as a flag",
	} {
		invoke(t, "check", folderOf(t, map[string]string{settingsFile: file})).want(2, cause)
	}
	t.Setenv("DBTPROVE_FORMAT", "xml")
	invoke(t, "check", exampleShop).want(2, "DBTPROVE_FORMAT: ")
}
