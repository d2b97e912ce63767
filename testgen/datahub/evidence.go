package datahub

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dbtprove/dbtprove/testgen/documents"
	"github.com/dbtprove/dbtprove/testgen/evidence"
)

// Gather implements evidence.Source. Datasets are matched to tables by dbt's unique id.
func (c *Client) Gather(ctx context.Context, tables *evidence.Tables) (evidence.Evidence, error) {
	var all evidence.Evidence
	matched := false
	for _, d := range c.datasets {
		table := tables.ByID(d.id())
		if table == nil {
			continue
		}
		matched = true
		place := evidence.Place{Name: d.URN}
		describe := func(column, text string, cut bool) {
			if cut {
				// The last sentence may have lost its "etc." or its "unless".
				text = text[:max(strings.LastIndex(text, ". "), strings.LastIndex(text, "\n\n"))+1]
				all.Unread = append(all.Unread, evidence.Note{Place: place,
					Message: "the server cut the description of " + strings.TrimSuffix(table.Name+"."+column, ".") + ", so its end is not used"})
			}
			all.Add(documents.Describe(tables, table, column, text, place))
		}
		text := cmp.Or(d.EditableProperties.Description, d.Properties.Description)
		describe("", text, atLimit(text, "DESCRIPTION_LENGTH_LIMIT", 5000, textLimit))
		for _, f := range d.SchemaMetadata.Fields {
			if table.Column(f.FieldPath) == nil && table.Complete {
				continue
			}
			table.Add(f.FieldPath).Type = cmp.Or(table.Add(f.FieldPath).Type, f.NativeDataType)
			text := cmp.Or(f.EditedDescription, f.Description)
			describe(f.FieldPath, text, atLimit(text, "FIELD_DESCRIPTION_LENGTH_LIMIT", 120, fieldLimit))
			all.Marks = append(all.Marks, evidence.Mark{
				Table: table, Column: f.FieldPath,
				NotNull:  f.Nullable != nil && !*f.Nullable,
				Personal: slices.ContainsFunc(slices.Concat(f.Tags, f.EditedTags, f.GlossaryTerms, f.EditedGlossaryTerms), evidence.IsPersonalTag),
			})
		}
	}
	if !matched {
		all.Unread = append(all.Unread, evidence.Note{Place: evidence.Place{Name: "DataHub"}, Message: "none of its dbt datasets has the unique id of a node in the manifest"})
	}

	pages, err := c.pages(ctx)
	if err != nil {
		return all, err
	}
	written, err := pages.Gather(ctx, tables)
	if err != nil {
		return all, err
	}
	all.Add(written)
	all.Census, err = c.census(ctx)
	return all, err
}

// atLimit reports whether text is as long as a limit at which the server may have cut it, which
// it does without saying so: its default, ours, or the one in the environment.
func atLimit(text, variable string, limits ...int) bool {
	if limit, err := strconv.Atoi(os.Getenv(variable)); err == nil {
		limits = append(limits, limit)
	}
	return text != "" && slices.Contains(limits, utf8.RuneCountInString(text))
}

// pages fetches the documents' text. Only a grep for everything returns it whole.
func (c *Client) pages(ctx context.Context) (documents.Pages, error) {
	var urns []string
	for _, d := range c.documents {
		if !strings.HasPrefix(d.title, gapsTitle) { // our own report is no evidence
			urns = append(urns, d.urn)
		}
	}
	batches, err := inParallel(ctx, slices.Collect(slices.Chunk(urns, pageSize)), func(ctx context.Context, urns []string) (pages documents.Pages, err error) {
		var found struct {
			Results []struct {
				URN, Title string
				Matches    []struct{ Excerpt string }
			}
		}
		err = c.call(ctx, "grep_documents", map[string]any{"urns": urns, "pattern": "(?s).+", "context_chars": 0, "max_matches_per_doc": 1}, &found)
		for _, r := range found.Results {
			for _, match := range r.Matches {
				pages = append(pages, documents.Document{Name: r.URN, Title: r.Title, Content: []byte(match.Excerpt)})
			}
		}
		return pages, err
	})
	return slices.Concat(batches...), err
}

// census counts the nullability flags of all dbt datasets, and of a page of each other platform's.
func (c *Client) census(ctx context.Context) ([]evidence.Census, error) {
	var all results
	if err := c.call(ctx, "search", map[string]any{"query": "*", "filter": "entity_type = dataset", "num_results": 0}, &all); err != nil {
		return nil, err
	}
	platforms := []string{"dbt"}
	for _, facet := range all.Facets {
		for _, platform := range facet.Aggregations {
			if facet.Field == "platform" {
				platforms = append(platforms, strings.TrimPrefix(platform.Value, "urn:li:dataPlatform:"))
			}
		}
	}
	slices.Sort(platforms)
	counts, err := inParallel(ctx, slices.Compact(platforms), func(ctx context.Context, platform string) (evidence.Census, error) {
		count, datasets := evidence.Census{Platform: platform}, c.datasets
		if platform != "dbt" {
			hits, err := c.search(ctx, "search", "entity_type = dataset AND platform = "+strconv.Quote(platform), pageSize)
			if err != nil {
				return count, err
			}
			if datasets, err = c.entities(ctx, hits); err != nil {
				return count, err
			}
		}
		for _, d := range datasets {
			for _, f := range d.SchemaMetadata.Fields {
				if f.Nullable != nil && *f.Nullable {
					count.Nullable++
				} else if f.Nullable != nil {
					count.NotNull++
				}
			}
		}
		return count, nil
	})
	return slices.DeleteFunc(counts, func(c evidence.Census) bool { return c.Nullable+c.NotNull == 0 }), err
}
