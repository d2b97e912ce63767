// Ties the tabs, search, filters, list, DAG and details together. The address names the selection.

const TABS = [
  { label: "Tests", rows: goals.toSorted(byStatus) },
  { label: "Models", rows: nodes },
  { label: "Advice", rows: advice, noun: "suggestion" },
  { label: "Findings", rows: findings, noun: "finding" },
  { label: "Changes", rows: changes, noun: "change" },
  { label: "Untested", rows: untested, noun: "proved fact" },
].filter((tab, i) => i === 0 || tab.rows.length > 0);

let tab = TABS[0];
let filter = null;
let selected;

const list = new List($("list"), pick);
const graph = new Graph($("graph"), (node) => {
  fill($("spoken"), `${node.title}, ${node.note}`);
  pick(node);
});

/** Selects without a step in the history, which would otherwise gain one for each arrow key. */
function pick(entry) {
  select(entry);
  history.replaceState(null, "", entry ? address(entry) : "#");
}

function select(entry) {
  selected = entry;
  if (entry && !tab.rows.includes(entry)) openTab(TABS.find(({ rows }) => rows.includes(entry)));
  list.select(entry);
  graph.show(entry);
  const hadFocus = $("detail").contains(document.activeElement);
  fill($("detail"), entry ? detailView(entry) : overview()).scrollTop = 0;
  if (hadFocus) $("detail").focus();
}

function selectAddressed() {
  select(entries.get(new URLSearchParams(`id=${location.hash.slice(1)}`).get("id")));
}

function openTab(next) {
  [tab, filter] = [next, null];
  for (const { button } of TABS) {
    button.setAttribute("aria-selected", button === tab.button);
    button.tabIndex = button === tab.button ? 0 : -1;
  }
  const statuses = Object.values(STATUS).filter((status) => tab.rows.some((entry) => entry.status === status));
  tab.chips = statuses.map((status) => {
    const onclick = () => ((filter = filter === status ? null : status), search());
    return { status, button: h(`button.${status.tone}`, { onclick }) };
  });
  fill($("filters"), tab.chips.map(({ button }) => button));
  search();
}

function search() {
  const words = $("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const found = words.length ? tab.rows.filter((entry) => matches(entry, words)) : tab.rows;
  const having = (status) => found.filter((entry) => entry.status === status);
  for (const { status, button } of tab.chips) {
    fill(button, status.label, h("b", number(having(status).length))).setAttribute("aria-pressed", status === filter);
  }
  const rows = filter ? having(filter) : found;
  const narrowed = words.length > 0 || filter;
  list.show(rows);
  graph.find(narrowed ? new Set(rows.map((entry) => entry.node)) : null);
  const kinds = Map.groupBy(rows, (entry) => (entry.kind ?? entry.data.resourceType ?? tab.noun).toLowerCase());
  const counts = [...kinds].map(([kind, list]) => count(list.length, kind)).join(", ");
  fill($("shown"), narrowed ? `${number(rows.length)} of ${number(tab.rows.length)} match` : counts || "Nothing to list");
}

for (const [i, each] of TABS.entries()) {
  const onkeydown = ({ key }) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
    if (!step) return;
    openTab(TABS.at((i + step) % TABS.length));
    tab.button.focus();
  };
  each.button = $("tabs").appendChild(h("button", { role: "tab", "aria-controls": "panel", onclick: () => openTab(each), onkeydown }, each.label));
}

$("search").oninput = search;
$("search").onkeydown = (event) => {
  if (event.key !== "ArrowDown" && event.key !== "Enter") return;
  event.preventDefault();
  $("list").focus();
  if (list.rows.length > 0) pick(list.rows[0]);
};
document.onkeydown = (event) => {
  if (event.target === $("search")) return;
  if (event.key === "Escape") pick();
  if (event.key !== "/") return;
  event.preventDefault();
  $("search").focus();
  $("search").select();
};

$("zoom-in").onclick = () => graph.zoom(1.5);
$("zoom-out").onclick = () => graph.zoom(1 / 1.5);
$("fit").onclick = () => graph.fit(0);
$("lineage").setAttribute("aria-pressed", graph.lineage);
$("lineage").onclick = () => {
  $("lineage").setAttribute("aria-pressed", (graph.lineage = !graph.lineage));
  graph.show(selected);
};

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.onchange = () => graph.restyle();
$("theme").onclick = () => {
  const { style } = document.documentElement;
  style.colorScheme = (style.colorScheme ? style.colorScheme === "dark" : prefersDark.matches) ? "light" : "dark";
  graph.restyle();
};

window.onhashchange = selectAddressed;
drawHeader();
openTab(tab);
selectAddressed();
