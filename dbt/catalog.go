package dbt

import (
	"cmp"
	"slices"
)

// Catalog is dbt's catalog.json: the columns that the warehouse reported.
type Catalog struct {
	Metadata Metadata
	columns  map[string][]CatalogColumn
}

// CatalogColumn is a column as the warehouse spells it.
type CatalogColumn struct {
	Name    string `json:"name"`
	Type    string `json:"type"`
	Comment string `json:"comment"`
	// Position orders the columns. Adapters count from 0 or from 1.
	Position float64 `json:"index"`
}

var catalogSchema = schema{"catalog", []string{"v1"}}

// ReadCatalog reads the catalog at path.
func ReadCatalog(path string) (*Catalog, error) { return readFile(path, ParseCatalog) }

// ParseCatalog decodes a catalog; name stands for it in errors.
func ParseCatalog(name string, data []byte) (*Catalog, error) {
	type tables map[string]struct {
		Columns ordered[CatalogColumn] `json:"columns"`
	}
	var file struct {
		Metadata Metadata `json:"metadata"`
		Nodes    tables   `json:"nodes"`
		Sources  tables   `json:"sources"`
	}
	if err := decodeArtifact(name, data, catalogSchema, &file, &file.Metadata); err != nil {
		return nil, err
	}
	c := &Catalog{file.Metadata, make(map[string][]CatalogColumn, len(file.Nodes)+len(file.Sources))}
	for _, section := range []tables{file.Nodes, file.Sources} {
		for id, table := range section {
			slices.SortStableFunc(table.Columns.values, func(a, b CatalogColumn) int { return cmp.Compare(a.Position, b.Position) })
			c.columns[id] = table.Columns.values
		}
	}
	return c, nil
}

// Columns returns the columns of a node or source in the table's order, or nil
// if the catalog lacks it. A nil Catalog lacks everything.
func (c *Catalog) Columns(id string) []CatalogColumn {
	if c == nil {
		return nil
	}
	return c.columns[id]
}
