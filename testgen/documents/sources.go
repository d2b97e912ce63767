// Package documents reads Markdown as evidence: pages of documentation, and the descriptions of
// tables and columns. It decides what each passage is about, and leaves its meaning to package reading.
package documents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/dbtprove/dbtprove/internal/plaintext"
	"github.com/dbtprove/dbtprove/testgen/evidence"
)

const (
	// MaxSize is the most bytes that a document or a description may have.
	MaxSize       = 4 << 20
	maxFolderSize = 256 << 20
)

// Document is a page of Markdown.
type Document struct {
	// Name is a path or a URN. Like Title, it may name the table that the page is about.
	Name, Title string
	Content     []byte
}

// Pages is the evidence of some documents.
type Pages []Document

// ReadFolder reads the Markdown files under a folder, leaving out hidden ones. Each is named by
// its path, under label.
func ReadFolder(folder fs.FS, label string) (Pages, error) {
	if _, err := fs.Stat(folder, "."); err != nil && !errors.Is(err, fs.ErrPermission) {
		return nil, fmt.Errorf("there is no folder %s", label)
	}
	var pages Pages
	var total int64
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch hidden := name != "." && strings.HasPrefix(entry.Name(), "."); {
		case err != nil:
			return err
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden, entry.IsDir(), !slices.Contains([]string{".md", ".markdown", ".mdx"}, strings.ToLower(path.Ext(name))):
			return nil
		}
		if info, err := fs.Stat(folder, name); err != nil {
			return err
		} else if total += info.Size(); !info.Mode().IsRegular() {
			return nil // reading a pipe would block
		} else if info.Size() > MaxSize || total > maxFolderSize {
			return fmt.Errorf("%s is over the limit of %d MiB for a file, or %d MiB in all", name, MaxSize>>20, maxFolderSize>>20)
		}
		content, err := fs.ReadFile(folder, name)
		pages = append(pages, Document{Name: path.Join(label, name), Content: content})
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("reading the documents in %s: %w", label, err)
	}
	if len(pages) == 0 {
		return nil, fmt.Errorf("%s holds no Markdown files (*.md)", label)
	}
	return pages, nil
}

// Gather implements evidence.Source.
func (pages Pages) Gather(ctx context.Context, tables *evidence.Tables) (evidence.Evidence, error) {
	var all evidence.Evidence
	for _, document := range pages {
		if err := ctx.Err(); err != nil {
			return all, err
		}
		p := page{tables: tables, place: evidence.Place{Name: document.Name, Document: true}}
		if content, err := plaintext.Decode(document.Content); err != nil {
			p.unread(nil, "%v", err)
		} else {
			p.readDocument(document, string(content))
		}
		all.Add(p.found)
	}
	return all, nil
}

// Describe reads the description of a column or, if column is empty, of a table.
func Describe(tables *evidence.Tables, table *evidence.Table, column, text string, place evidence.Place) evidence.Evidence {
	if strings.TrimSpace(text) == "" {
		return evidence.Evidence{}
	}
	p := page{tables: tables, place: place, fixed: true}
	p.read(text, scope{table: table, column: column})
	return p.found
}

// Descriptions is the evidence in the manifest itself.
type Descriptions struct{}

// Gather implements evidence.Source.
func (Descriptions) Gather(ctx context.Context, tables *evidence.Tables) (evidence.Evidence, error) {
	var all evidence.Evidence
	for _, table := range tables.All {
		if err := ctx.Err(); err != nil {
			return all, err
		}
		place := evidence.Place{Name: cmp.Or(table.PropertiesFile(), table.Path)}
		all.Add(Describe(tables, table, "", table.Description, place))
		for _, column := range table.Node.Columns() {
			all.Add(Describe(tables, table, column.Name, column.Description, place))
			personal := slices.ContainsFunc(column.Tags, evidence.IsPersonalTag)
			for key, value := range column.Meta {
				personal = personal || value == true && evidence.IsPersonalTag(key)
			}
			if personal {
				all.Marks = append(all.Marks, evidence.Mark{Table: table, Column: column.Name, Personal: true})
			}
		}
	}
	return all, nil
}
