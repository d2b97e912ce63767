package dbt

import (
	"errors"
	"path"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// nodeReader decodes the sections of a manifest that hold nodes.
type nodeReader struct {
	nodes   []*Node
	configs map[string]*Config // by their text, which most tests and many models share
}

func (r *nodeReader) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	// entry is a Node with the members that need more than a field.
	var entry struct {
		*Node
		Columns    *lazy[ordered[Column]] `json:"columns"`
		Config     *configReader          `json:"config"`
		Identifier string                 `json:"identifier"`
	}
	return eachMember(d, func(id string) (err error) {
		n := &Node{ID: id}
		entry.Node, entry.Columns, entry.Config, entry.Identifier = n, &n.columns, &configReader{r.configs, &n.Config}, ""
		if n.all.raw, err = decodeKeeping(d, &entry); err != nil {
			return err
		}
		r.nodes = append(r.nodes, n)
		return misfit(d, n.all.raw, n.complete(entry.Identifier))
	})
}

// configReader decodes each distinct config once.
type configReader struct {
	configs map[string]*Config
	into    *Config
}

func (r *configReader) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	raw, err := d.ReadValue()
	if err != nil {
		return err
	}
	config := r.configs[string(raw)]
	if config == nil {
		if config, err = decodeConfig(raw); err != nil {
			return misfit(d, raw, err)
		}
		r.configs[string(raw)] = config
	}
	*r.into = *config
	return nil
}

func (n *Node) complete(identifier string) error {
	switch n.Kind {
	case "":
		return errors.New("the node has no resource_type")
	case Source:
		n.Alias = identifier
	case UnitTest:
		n.Tags, _ = n.Config.strings("tags")
	}
	if _, file, found := strings.Cut(n.PatchPath, "://"); found {
		n.PatchPath = file
	}
	n.Path, n.PatchPath = cleanPath(n.Path), cleanPath(n.PatchPath)
	// Under a contract the columns decide what is stored, so they must not be lost quietly.
	if n.Config.Contract.Enforced && n.columns.decoded().err != nil {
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
