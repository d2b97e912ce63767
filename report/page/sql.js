// Shows SQL with its cited lines marked. The colours are only a reading aid, so one pattern serves every dialect.

const KEYWORDS = "all and as asc between by case cast cross desc distinct else end except exists false from full group having in inner " +
  "intersect is join lateral left like limit not null on or order outer over partition qualify right select then true union using when where with";
const TOKEN = new RegExp([
  String.raw`(?<comment>--.*|/\*[^]*?(?:\*/|$)|\{#[^]*?(?:#\}|$))`,
  String.raw`(?<jinja>\{[{%][^]*?(?:[}%]\}|$))`,
  String.raw`(?<string>'[^'\n]*'?)`,
  String.raw`(?<keyword>\b(?:${KEYWORDS.replaceAll(" ", "|")})\b)`,
  String.raw`"[^"\n]*"?|\w+|[^]`,
].join("|"), "gi");
const CONTEXT_LINES = 2;

/** Splits SQL into lines of [text, kind]. */
function tokenLines(sql) {
  const lines = [[]];
  for (const { 0: token, groups } of sql.replaceAll("\r\n", "\n").matchAll(TOKEN)) {
    const kind = Object.keys(groups).find((name) => groups[name]);
    token.split("\n").forEach((text, i) => {
      if (i > 0) lines.push([]);
      const last = lines.at(-1).at(-1);
      if (last && last[1] === kind) last[0] += text;
      else lines.at(-1).push([text, kind]);
    });
  }
  return lines;
}

/** A location's line in its node's SQL file. It has none if it is in the YAML that describes the node. */
const rawLine = ({ node, file, line }) => file === entries.get(node)?.data.file && line;

/** marks maps a line to its labels. Unless whole, only the lines around those are shown. */
function listing(sql, marks, whole, tone) {
  const near = (line) => whole || [...marks.keys()].some((mark) => Math.abs(mark - line) <= CONTEXT_LINES);
  let previous = 0;
  return h("pre", tokenLines(sql).map((tokens, i) => {
    const line = i + 1;
    if (!near(line)) return null;
    const gap = previous > 0 && previous < i && h("div.line", { "data-number": "⋮" });
    previous = line;
    return [gap, h(marks.has(line) ? "div.line.cited" : "div.line", { "data-number": line },
      h("span", tokens.map(([text, kind]) => (kind ? h(`span.${kind}`, text) : text))),
      h("span", marks.get(line)?.map((label) => icon(tone, label))))];
  }));
}

/**
 * The SQL of a node or test around citations, which are {location, label}: the file that its author
 * edits if that has the lines, or else the compiled SQL. It is null if neither has them.
 */
function excerpt(owner, citations, tone) {
  const version = (sql, lineOf) => {
    const marks = new Map();
    for (const { location, label } of citations) {
      const line = lineOf(location);
      if (line) marks.set(line, [...(marks.get(line) ?? []), label]);
    }
    return sql && (marks.size > 0 || citations.length === 0) ? { sql, marks } : null;
  };
  const raw = version(owner?.data.rawSql, rawLine);
  const compiled = version(owner?.data.compiledSql ?? owner?.data.sql, (location) => location.compiledLine);
  if (!raw && !compiled) return null;

  const state = { compiled: !raw, whole: citations.length === 0 };
  const body = h("div");
  const draw = () => {
    const { sql, marks } = state.compiled ? compiled : raw;
    fill(body, listing(sql, marks, state.whole, tone));
  };
  const toggle = (label, key) => h("button", {
    "aria-pressed": state[key],
    onclick: ({ target }) => (target.setAttribute("aria-pressed", (state[key] = !state[key])), draw()),
  }, label);
  draw();
  return h(`div.code.${tone}`,
    h("div.toolbar",
      h("span", citations[0]?.location.file ?? owner.location?.file, !raw && " (compiled)"),
      raw && compiled && toggle("Compiled", "compiled"),
      citations.length > 0 && toggle("Whole file", "whole")),
    body);
}

