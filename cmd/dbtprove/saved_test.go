package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// asPowerShellSaves gives text as the > of Windows PowerShell writes it.
func asPowerShellSaves(text string) string {
	saved, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
	return saved
}

func TestArtifactsFromWindows(t *testing.T) {
	manifest, catalog := contentOf(t, exampleShop+"/target/manifest.json"), contentOf(t, exampleShop+"/target/catalog.json")
	// There, dbt writes paths with backslashes, and keeps the line ends of the files in their raw code.
	windows := regexp.MustCompile(`"(original_file_path|patch_path|raw_code)": ?"(\\.|[^"\\])*"`).ReplaceAllStringFunc(manifest, func(member string) string {
		if strings.HasPrefix(member, `"raw_code"`) {
			return strings.ReplaceAll(member, `\n`, `\r\n`)
		}
		return strings.NewReplacer("://", "://", "/", `\\`).Replace(member)
	})
	if !strings.Contains(windows, `shop://models\\marts`) || !strings.Contains(windows, `\r\n`) {
		t.Fatal("the manifest is as before")
	}
	for _, args := range [][]string{{"check", "--explain", "--advice", "--select", "path:models/marts"}, {"suggest", "--explain"}} {
		args = append(args, exampleShop)
		want := invoke(t, args...).want(0).stdout
		for name, save := range map[string]func(string) string{"UTF-16": asPowerShellSaves, "BOM": func(s string) string { return "\ufeff" + s }} {
			dir := folderOf(t, map[string]string{"manifest.json": save(windows), "catalog.json": save(catalog)})
			if got := invoke(t, append(args, "--manifest", filepath.Join(dir, "manifest.json"))...).want(0).stdout; got != want {
				t.Errorf("%s of %s gives:\n%s", args[0], name, got)
			}
		}
	}
	unmarked := folderOf(t, map[string]string{"manifest.json": asPowerShellSaves(manifest)[2:]})
	invoke(t, "check", unmarked).want(2, "manifest.json: it is not UTF-8 text")
}

func TestWordsAsPeopleTypeThem(t *testing.T) {
	project := oneModel(t, "select kind from {raw} /**ASSERT UNIQUE(kind)**/")
	t.Setenv("DBTPROVE_EXPLAIN", "true ") // as `set X=true && ...` leaves it
	invoke(t, "check", project, "--ignore", "test-vague-name, Unproved-Unique", "--assume", "hooks, JOIN-TYPES").want(0)
	invoke(t, "check", project, "--unique-id", "source.p.s.raw, model.p.m ").want(1, "error unproved-unique")
}

func TestSettingsFromWindows(t *testing.T) {
	dir, value := settingsOf(t, `manifest: build\out\manifest.json`)
	if got := value("manifest"); got != filepath.Join(dir, "build", "out", "manifest.json") {
		t.Errorf("got %s", got)
	}
	for _, name := range []string{"dbtprove.yaml", "dbtprove.yml.txt"} {
		invoke(t, "check", folderOf(t, map[string]string{name: "explain: true"})).want(2, name+" is not read; name it dbtprove.yml")
	}
}

func TestTokenFileFromPowerShell(t *testing.T) {
	f := credentialFlags{tokenFile: filepath.Join(folderOf(t, map[string]string{"token": asPowerShellSaves("secret\n")}), "token")}
	if credentials, err := f.credentials(); credentials.Token != "secret" {
		t.Errorf("got %q, %v", credentials.Token, err)
	}
}
