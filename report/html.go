package report

import (
	"bufio"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"errors"
	"html"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"

	pb "github.com/dbtprove/dbtprove/proto/dbtprove/v1"
)

//go:embed page
var pageFiles embed.FS

// pageScripts share one scope, and each uses only those before it.
var pageScripts = []string{"dom.js", "data.js", "layout.js", "graph.js", "list.js", "sql.js", "detail.js", "summary.js", "main.js"}

// HTML writes one page that needs nothing else. It carries the response as gzipped JSON in base64,
// so no name or SQL is ever markup, and its content security policy lets only its own script run.
func HTML(w io.Writer, response *pb.ProveResponse, options Options) error {
	style, script := pageText("style.css"), pageText(pageScripts...)
	before, after, _ := strings.Cut(pageText("index.html"), "{{response}}")
	fill := strings.NewReplacer(
		"{{style}}", style, "{{style-hash}}", sourceHash(style), "{{script}}", script, "{{script-hash}}", sourceHash(script),
		"{{version}}", html.EscapeString(options.Version),
	)
	out := bufio.NewWriter(w)
	_, _ = fill.WriteString(out, before) // Flush reports the first error
	encoded := base64.NewEncoder(base64.StdEncoding, out)
	compressed := gzip.NewWriter(encoded)
	if err := errors.Join(JSON(compressed, response), compressed.Close(), encoded.Close()); err != nil {
		return err
	}
	_, _ = fill.WriteString(out, after)
	return out.Flush()
}

// pageText joins files of the page. A browser hashes them with plain line ends, whatever the checkout had.
func pageText(names ...string) string {
	var joined strings.Builder
	for _, name := range names {
		content, err := pageFiles.ReadFile("page/" + name)
		if err != nil {
			panic(err)
		}
		joined.Write(content)
	}
	return strings.ReplaceAll(joined.String(), "\r\n", "\n")
}

func sourceHash(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
