package binding

import (
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
)

// Cache keeps statements by dialect and SQL. A Binder uses one again only if each relation that it
// names still has the same columns.
type Cache struct {
	statements *lru.Cache[cacheKey, *Statement]
	size       int
	lasting    bool
}

// cacheKey keeps a place for each reading of one SQL that a request may switch between.
type cacheKey struct {
	dialect, sql string
	noCatalog    bool
}

// NewCache returns a cache of that many statements. A lasting one outlives the manifests that fill it.
func NewCache(size int, lasting bool) *Cache {
	statements, _ := lru.New[cacheKey, *Statement](max(size, 1)) // fails only for a size below 1
	return &Cache{statements, size, lasting}
}

// own returns text that keeps no manifest in memory.
func (c *Cache) own(text string) string {
	if c.lasting {
		return strings.Clone(text)
	}
	return text
}
