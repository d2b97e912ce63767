// Reads the response, and turns all that it lists into entries of one shape:
// {id, type, status, title, note, node, location, data}.

const status = (label, tone, symbol) => ({ label, tone, symbol });
const STATUS = {
  VERDICT_PROVED: status("Proved", "proved", "✓"),
  VERDICT_UNKNOWN: status("Not proved", "unknown", "?"),
  VERDICT_ALWAYS_FAILS: status("Always fails", "failing", "✕"),
  SEVERITY_ERROR: status("Error", "failing", "✕"),
  SEVERITY_WARNING: status("Warning", "unknown", "!"),
  SEVERITY_NOTE: status("Note", "neutral", "i"),
  CHANGE_KIND_LOST: status("Lost", "failing", "↓"),
  CHANGE_KIND_GAINED: status("Gained", "proved", "↑"),
  advice: status("Advice", "helpful", "→"),
  untested: status("Proved but untested", "helpful", "+"),
  all: status("All proved", "proved", "✓"),
  some: status("Some proved", "partial", "◐"),
  none: status("None proved", "unknown", "?"),
  broken: status("Has errors", "failing", "✕"),
  unanalyzed: status("Not analyzed", "failing", "!"),
  bare: status("No tests", "neutral", "–"),
};

async function readResponse() {
  const text = atob($("response").textContent);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const response = await readResponse();
const listed = (field) => response[field] ?? []; // protobuf JSON leaves out what is empty
const entries = new Map();

function addEntry(type, id, data, fields) {
  const entry = { type, id, data, location: data.location, ...fields };
  entries.set(id, entry);
  return entry;
}

const place = (location) => [location?.file, location?.file && location.line].filter(Boolean).join(":");
const assumptionName = (name) => name.replace("ASSUMPTION_", "").toLowerCase().replaceAll("_", "-");

const nodes = listed("nodes").map((data) =>
  addEntry("node", data.uniqueId, data, { title: data.name, location: { file: data.file }, goals: [], findings: [], children: [] }),
);
for (const node of nodes) {
  node.node = node;
  node.parents = (node.data.parents ?? []).map((id) => entries.get(id)).filter(Boolean);
  for (const parent of node.parents) parent.children.push(node);
}
for (const model of listed("models")) Object.assign(entries.get(model.uniqueId) ?? {}, { model });

/** The node of the DAG that an id names, or that the test of that id is on. */
const nodeOf = (id) => entries.get(id)?.node;

function addGoal(kind, data, title, nodeId) {
  const note = data.proof?.summary ?? data.reason?.message;
  const goal = addEntry("goal", data.uniqueId, data, { kind, title, note, status: STATUS[data.verdict], node: nodeOf(nodeId) });
  goal.node?.goals.push(goal);
  return goal;
}

const goals = [
  ...listed("tests").map((test) => addGoal("Test", test, test.name, test.node ?? test.parents?.at(-1))),
  ...listed("constraints").map((constraint) => addGoal("Constraint", constraint, constraint.name, constraint.node)),
  ...listed("markers").map((marker) => addGoal("Marker", marker, `ASSERT ${marker.text}`, marker.location?.node)),
];

const byStatus = (a, b) => Object.values(STATUS).indexOf(a.status) - Object.values(STATUS).indexOf(b.status);

const findings = listed("findings").map((data, i) => {
  const node = nodeOf(data.location?.node) ?? nodeOf(data.subject);
  const finding = addEntry("finding", `finding-${i + 1}`, data, { title: data.code, note: data.message, status: STATUS[data.severity], node });
  node?.findings.push(finding);
  return finding;
}).sort(byStatus);

const advice = listed("advice").map((data, i) => {
  const proves = (data.proves ?? []).map((id) => entries.get(id)).filter(Boolean);
  const seconds = proves.reduce((sum, goal) => sum + (goal.data.cost?.seconds ?? 0), 0);
  return addEntry("advice", `advice-${i + 1}`, data, {
    title: data.remedy.message, status: STATUS.advice, node: nodeOf(data.remedy.tests?.[0].node), proves,
    note: `${number(proves.length)} more proved${seconds ? `, which last took ${duration(seconds)}` : ""}`,
  });
});

const changes = listed("changes").map((data, i) =>
  addEntry("change", `change-${i + 1}`, data, { title: data.name, note: data.message, status: STATUS[data.kind], node: nodeOf(data.uniqueId) }),
).sort(byStatus);

const untested = listed("untestedFacts").map((data, i) =>
  addEntry("untested", `untested-${i + 1}`, data, {
    title: data.test.statement, note: data.proof?.summary, status: STATUS.untested, node: nodeOf(data.test.node), location: data.test.location,
  }),
);

function nodeStatus({ model, goals, proved, findings }) {
  if (model && !model.analyzed) return STATUS.unanalyzed;
  if ([...goals, ...findings].some((entry) => entry.status.tone === "failing")) return STATUS.broken;
  if (goals.length === 0) return STATUS.bare;
  return proved === goals.length ? STATUS.all : proved > 0 ? STATUS.some : STATUS.none;
}

for (const node of nodes) {
  node.proved = node.goals.filter((goal) => goal.data.proof).length;
  node.status = nodeStatus(node);
  node.note = [node.model?.materialized ?? node.data.resourceType, node.goals.length && `${node.proved} of ${node.goals.length} proved`]
    .filter(Boolean).join(" · ");
}

/** The nodes that an entry speaks of. */
function citedNodes({ node, data, proves = [] }) {
  const proof = data.proof ?? {};
  const located = [data, data.reason, ...(proof.steps ?? []), ...(proof.premises ?? [])].map((part) => part?.location?.node);
  const cited = [node, ...[...located, ...(proof.models ?? [])].map(nodeOf), ...proves.map((goal) => goal.node)];
  return new Set(cited.filter(Boolean));
}

function matches(entry, words) {
  const { title, note, node, location, kind, data } = entry;
  entry.searched ??= [title, note, node?.title, location?.file, kind, data.reason?.code].join(" ").toLowerCase();
  return words.every((word) => entry.searched.includes(word));
}

