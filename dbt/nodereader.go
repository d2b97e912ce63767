package dbt

import (
	"errors"
	"path"
	"runtime"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// batchBytes is how much JSON a worker takes at once: enough to outweigh waking it.
const batchBytes = 64 << 10

// nodeReader decodes the sections of a manifest that hold nodes. The main decoder
// only finds where each entry ends; workers decode the entries meanwhile.
type nodeReader struct {
	entries []*nodeEntry
	batches chan []*nodeEntry
	workers sync.WaitGroup
}

type nodeEntry struct {
	node    Node
	id      string
	section jsontext.Pointer
	offset  int64
	err     error
}

// decodedNode is a Node with the members that need more than a field.
type decodedNode struct {
	*Node
	Columns    *lazy[ordered[Column]] `json:"columns"`
	Identifier string                 `json:"identifier"`
}

func newNodeReader() *nodeReader {
	r := &nodeReader{batches: make(chan []*nodeEntry, 1024)}
	for range runtime.GOMAXPROCS(0) - 1 {
		r.workers.Go(r.work)
	}
	return r
}

func (r *nodeReader) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	section, first, size := d.StackPointer(), len(r.entries), 0
	flush := func() {
		select {
		case r.batches <- r.entries[first:]:
		default: // the workers are behind
			decodeEntries(r.entries[first:])
		}
		first, size = len(r.entries), 0
	}
	defer flush()
	return eachMember(d, func(id string) error {
		raw, err := d.ReadValue()
		if err != nil {
			return err
		}
		entry := &nodeEntry{id: id, section: section, offset: d.InputOffset() - int64(len(raw))}
		entry.node.all.raw = raw
		r.entries = append(r.entries, entry)
		if size += len(raw); size >= batchBytes {
			flush()
		}
		return nil
	})
}

// wait helps the workers finish, and ends them.
func (r *nodeReader) wait() {
	close(r.batches)
	r.work()
	r.workers.Wait()
}

func (r *nodeReader) work() {
	for batch := range r.batches {
		decodeEntries(batch)
	}
}

func decodeEntries(batch []*nodeEntry) {
	for _, entry := range batch {
		entry.err = entry.node.decode(entry.id)
	}
}

func (n *Node) decode(id string) error {
	decoded := decodedNode{Node: n, Columns: &n.columns}
	if err := unmarshal(n.all.raw, &decoded); err != nil {
		return err
	}
	if n.Kind == "" {
		return errors.New("the node has no resource_type")
	}
	n.ID = id
	switch n.Kind {
	case Source:
		n.Alias = decoded.Identifier
	case UnitTest:
		n.Tags, _ = n.Config.strings("tags")
	}
	if _, file, found := strings.Cut(n.PatchPath, "://"); found {
		n.PatchPath = file
	}
	n.Path, n.PatchPath = cleanPath(n.Path), cleanPath(n.PatchPath)
	// Under a contract the columns decide what is stored, so they must not be lost quietly.
	if n.Config.Contract.Enforced && n.Columns() == nil && n.columns.err != nil {
		return errors.New("the columns of a contracted model are malformed")
	}
	return nil
}

// cleanPath gives a path written on any system forward slashes.
func cleanPath(file string) string {
	if file == "" {
		return ""
	}
	return path.Clean(strings.ReplaceAll(file, `\`, "/"))
}
