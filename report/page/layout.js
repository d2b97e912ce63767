// Places a DAG in layers from left to right, in time close to linear.

const BOX = { height: 28, gapX: 44, gapY: 10, letter: 6.9, padding: 58, widest: 330 };
/** Up to so many nodes, long edges go around the nodes between their ends. */
const ROUTED_NODES = 100;

/** Nodes come parents first. Each goes after its parents, and a root just before its first reader. */
function layersOf(boxes) {
  const depths = (list) => list.filter((node) => boxes.has(node)).map((node) => boxes.get(node).depth);
  for (const [node, box] of boxes) box.depth = depths(node.parents).reduce((a, b) => Math.max(a, b + 1), 0);
  const layers = [];
  for (const [node, box] of boxes) {
    const readers = box.depth === 0 ? depths(node.children) : [];
    if (readers.length) box.depth = readers.reduce((a, b) => Math.min(a, b)) - 1;
    (layers[box.depth] ??= []).push(box);
  }
  return layers;
}

/** Gives each edge as the boxes that it passes. A lane is a flat box that a node's edges share in a layer. */
function edgesOf(boxes, layers) {
  const edges = [];
  for (const [node, from] of boxes) {
    const lanes = [];
    for (const to of node.children.map((child) => boxes.get(child)).filter(Boolean)) {
      const path = [from];
      for (let depth = from.depth + 1; depth < to.depth && boxes.size <= ROUTED_NODES; depth++) {
        if (!lanes[depth]) layers[depth].push((lanes[depth] = { height: 0, before: [], after: [] }));
        path.push(lanes[depth]);
      }
      path.push(to);
      for (let i = 1; i < path.length; i++) {
        path[i].before.push(path[i - 1]);
        path[i - 1].after.push(path[i]);
      }
      edges.push(path);
    }
  }
  return edges;
}

/** Sorts each layer by the mean rank of its neighbours, back and forth, so that few edges cross. */
function untangle(layers) {
  const rank = (layer) => layer.forEach((box, i) => (box.rank = (i + 0.5) / layer.length));
  layers.forEach(rank);
  for (const side of ["before", "after", "before", "after", "before", "after"]) {
    for (const layer of side === "before" ? layers : layers.toReversed()) {
      for (const box of layer) {
        if (box[side].length) box.rank = box[side].reduce((sum, other) => sum + other.rank, 0) / box[side].length;
      }
      rank(layer.sort((a, b) => a.rank - b.rank));
    }
  }
}

/** Gives each node a box. A large DAG's layers are folded into columns, so that the whole has about that aspect. */
function layOut(nodes, aspect) {
  const boxes = new Map(nodes.map((node) => [node, { node, height: BOX.height, before: [], after: [] }]));
  const layers = layersOf(boxes);
  const edges = edgesOf(boxes, layers);
  untangle(layers);
  const rows = nodes.length <= ROUTED_NODES ? Infinity : Math.sqrt((nodes.length * BOX.widest) / (BOX.height + BOX.gapY) / aspect);
  let [x, height] = [0, 0];
  for (const layer of layers) {
    const perColumn = Math.ceil(layer.length / Math.max(1, Math.ceil(layer.length / rows)));
    for (let first = 0; first < layer.length; first += perColumn) {
      const column = layer.slice(first, first + perColumn);
      const width = Math.min(BOX.widest, Math.max(...column.map((box) => box.node?.title.length ?? 0)) * BOX.letter + BOX.padding);
      const tall = column.reduce((sum, box) => sum + box.height + BOX.gapY, 0);
      let y = (BOX.gapY - tall) / 2;
      for (const box of column) {
        Object.assign(box, { x, y, width });
        y += box.height + BOX.gapY;
      }
      x += width + BOX.gapX / 3;
      height = Math.max(height, tall);
    }
    x += (BOX.gapX * 2) / 3;
  }
  return { boxes, edges, width: Math.max(1, x - BOX.gapX), height };
}

/** The cited nodes, and the nearest ancestors and descendants of the first, parents first. */
function lineageOf(cited, most) {
  const kept = new Set(cited);
  const [first] = cited;
  const queue = [[first, "parents"], [first, "children"]];
  const seen = new Set();
  for (const [node, side] of queue) {
    for (const next of node[side]) {
      if (kept.size >= most || seen.has(next)) continue;
      seen.add(next);
      kept.add(next);
      queue.push([next, side]);
    }
  }
  return nodes.filter((node) => kept.has(node));
}

