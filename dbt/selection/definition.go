package selection

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// named parses a selector of selectors.yml.
func (p *parser) named(name string) (spec, error) {
	selector, found := p.selectors[name]
	if !found {
		known := "it has none"
		if len(p.selectors) > 0 {
			known = "it has " + strings.Join(sortedKeys(p.selectors), ", ")
		}
		return nil, fmt.Errorf("the manifest has no selector %q (%s); after changing selectors.yml, compile with --no-partial-parse", name, known)
	}
	if slices.Contains(p.open, name) {
		return nil, fmt.Errorf("selector %q refers to itself", name)
	}
	p.open = append(p.open, name)
	defer func() { p.open = p.open[:len(p.open)-1] }()
	s, err := p.definition(selector.Definition)
	if err != nil {
		return nil, fmt.Errorf("selector %q: %w", name, err)
	}
	return s, nil
}

func (p *parser) definition(definition any) (spec, error) {
	if text, ok := definition.(string); ok {
		return p.atom(text)
	}
	fields, _ := definition.(map[string]any)
	switch {
	case fields["union"] != nil:
		return p.operator(union(), fields["union"])
	case fields["intersection"] != nil:
		return p.operator(intersection(), fields["intersection"])
	case len(fields) == 1:
		method := sortedKeys(fields)[0]
		return p.criterion(map[string]any{"method": method, "value": fields[method]})
	case fields["method"] == nil || fields["value"] == nil:
		return nil, errors.New("expected a union, an intersection, or a method and a value")
	}
	s, err := p.criterion(fields)
	if err != nil || fields["exclude"] == nil {
		return s, err
	}
	excluded, err := p.operator(union(), fields["exclude"])
	return difference(s, excluded), err
}

// operator fills a union or intersection from its list, of which one item may be an exclusion.
func (p *parser) operator(g *group, list any) (spec, error) {
	items, ok := list.([]any)
	if !ok {
		return nil, errors.New("a union, an intersection or an exclude takes a list")
	}
	var excluded spec
	for _, item := range items {
		var err error
		// dbt ignores an item's other keys beside exclude, unless the item is a
		// reference to a selector, which the manifest has replaced by its definition.
		if fields, _ := item.(map[string]any); fields["exclude"] == nil || p.isSelector(item) {
			var part spec
			part, err = p.definition(item)
			g.parts = append(g.parts, part)
		} else if excluded != nil {
			err = errors.New("a union or an intersection takes only one exclude")
		} else {
			excluded, err = p.operator(union(), fields["exclude"])
		}
		if err != nil {
			return nil, err
		}
	}
	if excluded != nil {
		return difference(g, excluded), nil
	}
	return g, nil
}

func (p *parser) isSelector(definition any) bool {
	for _, selector := range p.selectors {
		if reflect.DeepEqual(selector.Definition, definition) {
			return true
		}
	}
	return false
}
