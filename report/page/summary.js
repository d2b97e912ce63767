// The header, and the overview that the page opens on.

function figure(label, value, rest, tone = "neutral") {
  return h(`div.${tone}`, h("dt.faint", label), h("dd", h("b", value), rest && ` ${rest}`));
}

function figures() {
  const { tests = {}, constraints = {}, markers = {}, models, analyzedModels, errors, warnings } = response.summary ?? {};
  const plan = response.plan?.summary;
  const tally = (label, { proved, total }, tone) => figure(label, number(proved), `of ${number(total)}`, proved && tone);
  const lost = changes.filter((change) => change.status === STATUS.CHANGE_KIND_LOST).length;
  return [
    tally("tests proved", tests, "proved"),
    plan && figure(`saved by skipping ${count(plan.skipped, "test")}`, plan.saved ? duration(plan.saved.seconds) : "–",
      plan.saved?.bytes && `and ${size(plan.saved.bytes)}`, "proved"),
    markers.total && tally("markers", markers),
    constraints.total && tally("constraints", constraints),
    figure("models analyzed", number(analyzedModels), `of ${number(models)}`),
    lost && figure("since the baseline", number(lost), "lost", "failing"),
    figure(count(warnings, "warning"), number(errors), errors === 1 ? "error" : "errors", errors && "failing"),
  ];
}

function drawHeader() {
  const { name = "", adapter, dbtVersion, trustedUpstreamTests } = response.project ?? {};
  document.title = `dbtprove · ${name}`;
  fill($("project"), name);
  fill($("about"), [adapter, dbtVersion && `dbt ${dbtVersion}`, `upstream tests ${trustedUpstreamTests ? "" : "not "}trusted`].filter(Boolean).join(" · "));
  fill($("figures"), figures());
  const used = Object.values(STATUS).filter((status) => nodes.some((node) => node.status === status));
  fill($("legend"), used.map(({ label, tone }) => h(`li.${tone}`, label)));
}

function overview() {
  const having = (list, ...statuses) => list.filter(({ status }) => statuses.includes(status));
  const plan = response.plan?.summary;
  return [
    h("h2", "Overview"),
    h("p.faint", "Pick a test for its proof, or a model for its tests. A proved test passes on any data that meets what its proof rests on."),
    plan && h("p", `A plain dbt build would skip ${count(plan.skipped, "test")} and run ${number(plan.run)}. `,
      `The run results tell what ${number(plan.costed)} of the skipped took.`, plan.barred && ` No test can be skipped: ${plan.barred.message}.`),
    linkedRows("Proofs lost since the baseline", having(changes, STATUS.CHANGE_KIND_LOST)),
    linkedRows("Errors and warnings", having(findings, STATUS.SEVERITY_ERROR, STATUS.SEVERITY_WARNING)),
    linkedRows("Best advice", advice.slice(0, 5)),
    linkedRows("Proved", having(goals, STATUS.VERDICT_PROVED).slice(0, 5)),
  ];
}

