// Says all that the response has on one entry.

/** How many rows a part of the details shows before it asks. */
const LINKED_ROWS = 30;

const address = (entry) => `#${encodeURIComponent(entry.id)}`;
const link = (id, text) => (entries.has(id) ? h("a", { href: address(entries.get(id)) }, text ?? entries.get(id).title) : (text ?? id));
const part = (title, content) => content?.length > 0 && [h("h3", title), content];

function linkedRows(title, list) {
  const rows = (some) => some.map((entry) => h("a.row", { href: address(entry) }, rowContent(entry)));
  const all = h("button", { onclick: () => fill(holder, rows(list)).children[LINKED_ROWS].focus() }, `Show all ${number(list.length)}`);
  const holder = h("div", rows(list.slice(0, LINKED_ROWS)), list.length > LINKED_ROWS && all);
  return list.length > 0 && part(title, [holder]);
}

/** Statements, which are {location, label, content}, beside the lines of one file that they cite. */
function passage(statements, tone) {
  const located = statements.filter(({ location }) => location);
  const code = located.length > 0 && excerpt(entries.get(located[0].location.node), located, tone);
  const items = statements.map(({ location, label, content }) =>
    h("li", icon(tone, label), h("div.message", content, !code && location?.file && h("span.faint", ` (${place(location)})`))));
  return h("div.passage", h("ol", items), code);
}

const remark = (content, location, { tone, symbol }) => passage([{ location, content, label: symbol }], tone);

/** The steps in order. Those in a row that cite one file share a passage. */
function stepsView({ steps = [], summary }) {
  if (steps.length === 0) return h("p", summary);
  const passages = [];
  const fileOf = (location) => (location && (rawLine(location) || location.compiledLine) ? location.node : null);
  steps.forEach(({ conclusion, because, location }, i) => {
    if (i === 0 || fileOf(location) !== fileOf(steps[i - 1].location)) passages.push([]);
    passages.at(-1).push({ location, label: i + 1, content: [h("b", conclusion), because && h("span.faint", ` because ${because}`)] });
  });
  return passages.map((statements) => passage(statements, "proved"));
}

function proofView(proof) {
  const { premises = [], declarations = [], assumptions = [], incrementalModels = [] } = proof;
  const rests = [
    ...premises.map((premise) => [link(premise.uniqueId, premise.name), premise.statement && `: ${premise.statement}`]),
    ...declarations.map((declaration) => [`DECLARE ${declaration.text}, believed without proof `, h("span.faint", place(declaration.location))]),
    ...assumptions.map((assumption) => `The assumption ${assumptionName(assumption)}`),
    ...incrementalModels.map((id) => [link(id), " having been filled by its present SQL"]),
  ];
  return [stepsView(proof), rests.length ? part("Rests on", [h("ul", rests.map((item) => h("li", item)))]) : h("p.faint", "Rests on the SQL alone.")];
}

function yamlView({ yaml, location }) {
  const text = h("pre.plain", yaml);
  const copy = ({ target }) => {
    getSelection().selectAllChildren(text); // left for the reader to copy, where the page may not
    navigator.clipboard?.writeText(yaml).then(() => fill(target, "Copied"), () => fill(target, "Selected"));
  };
  return h("div.code", h("div.toolbar", h("span", place(location)), h("button", { onclick: copy }, "Copy")), text);
}

const remedyView = ({ message, tests = [] }) => [h("p", message), tests.map(yamlView)];

function runView({ skip, kept, cost }) {
  const took = cost && `It last took ${duration(cost.seconds)}${cost.bytes ? ` and ${size(cost.bytes)}` : ""}.`;
  const fate = skip ? "A plain dbt build skips it." : kept && `A plain dbt build still runs it: ${kept.message}.${kept.remedy ? ` To skip it: ${kept.remedy}.` : ""}`;
  return (fate || took) && part("In a run", [h("p", [fate, took].filter(Boolean).join(" "))]);
}

function verdictView(goal) {
  const { proof, reason } = goal.data;
  if (proof) return proofView(proof);
  return reason && [remark(reason.message, reason.location, goal.status), part("To prove it", reason.remedies?.map(remedyView))];
}

const VIEWS = {
  goal: (goal) => [
    verdictView(goal),
    runView(goal.data),
    linkedRows("Findings", findings.filter(({ data }) => data.subject === goal.id)),
    goal.data.sql && h("details", h("summary", "The test's SQL"), excerpt(goal, [], "neutral")),
  ],
  node: (node) => [
    [node.model?.reason, node.model?.opaque].map((reason) => reason && remark(reason.message, reason.location, STATUS.SEVERITY_WARNING)),
    linkedRows("Findings", node.findings),
    linkedRows("Tests, constraints and markers", node.goals),
    part("SQL", [excerpt(node, [], "neutral")].filter(Boolean)),
    linkedRows("Reads", node.parents),
    linkedRows("Read by", node.children),
  ],
  finding: ({ data, status }) => [
    remark(data.message, data.location, status),
    linkedRows("Concerns", [data.subject, ...(data.related ?? [])].map((id) => entries.get(id)).filter(Boolean)),
  ],
  advice: ({ data, proves }) => [data.remedy.tests?.map(yamlView), linkedRows(`Would prove ${number(proves.length)}`, proves)],
  change: ({ data, status }) => [remark(data.message, data.location, status), linkedRows("Now", [entries.get(data.uniqueId)].filter(Boolean))],
  untested: ({ data }) => [proofView(data.proof ?? {}), part("To add it, at no cost", [yamlView(data.test)])],
};

function detailView(entry) {
  const { status, title, kind, node, location, type } = entry;
  const on = node && type !== "node" && [kind ? `${kind} on ` : "In ", link(node.id), location?.file && " · "];
  return [
    h("div.heading", h(`span.badge.${status.tone}`, status.label), h("h2", title), h("p.faint", on, type === "node" && `${entry.note} · `, place(location))),
    VIEWS[type](entry),
  ];
}

