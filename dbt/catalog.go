package dbt

import (
	"errors"
	"os"

	"github.com/go-json-experiment/json"
)

// Catalog is dbt's catalog.json: the columns that the warehouse reported.
type Catalog struct {
	Metadata Metadata
	tables   map[string]*catalogTable
}

type catalogTable struct {
	Columns ordered[CatalogColumn] `json:"columns"`
}

// CatalogColumn is a column as the warehouse spells it.
type CatalogColumn struct {
	Name    string `json:"name"`
	Type    string `json:"type"`
	Comment string `json:"comment"`
}

// ReadCatalog reads the catalog at path.
func ReadCatalog(path string) (*Catalog, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return ParseCatalog(path, data)
}

// ParseCatalog decodes a catalog; name stands for it in errors.
func ParseCatalog(name string, data []byte) (*Catalog, error) {
	var file struct {
		Nodes   map[string]*catalogTable `json:"nodes"`
		Sources map[string]*catalogTable `json:"sources"`
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, errors.New(name + ": " + err.Error())
	}
	c := &Catalog{tables: map[string]*catalogTable{}}
	for _, section := range []map[string]*catalogTable{file.Nodes, file.Sources} {
		for id, t := range section {
			c.tables[id] = t
		}
	}
	return c, nil
}

// Columns returns the columns of a node or source in the table's order, or nil
// if the catalog lacks it. A nil Catalog lacks everything.
func (c *Catalog) Columns(id string) []CatalogColumn {
	if c == nil || c.tables[id] == nil {
		return nil
	}
	return c.tables[id].Columns
}
