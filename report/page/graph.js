// Draws the DAG on a canvas, which stays quick with thousands of nodes where elements would not.

/** As many nodes as can be read at once. A larger DAG shows the lineage of the selection. */
const READABLE_NODES = 24;
/** Beyond so many nodes in view, only the edges of the cited ones are drawn. */
const TANGLED_NODES = 400;

class Graph {
  view = { x: 0, y: 0, scale: 1 };
  cited = new Set();
  /** The nodes that a search or filter leaves, or null if there is none. */
  found = null;
  lineage = nodes.length > READABLE_NODES;

  constructor(canvas, onPick) {
    Object.assign(this, { canvas, onPick, pen: canvas.getContext("2d") });
    new ResizeObserver(() => {
      this.fit();
      this.draw(); // now, or one frame shows the old picture stretched
    }).observe(canvas);
    canvas.onkeydown = (event) => this.press(event);
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.drag = { x: event.clientX, y: event.clientY, from: { ...this.view } };
    };
    canvas.onpointermove = (event) => this.move(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => {
      const node = event.type === "pointerup" && !this.drag?.moved && this.nodeAt(event);
      this.drag = null;
      if (node) onPick(node);
    };
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-clamp(event.deltaY, -100, 100) / 300), event.offsetX, event.offsetY);
    };
    this.restyle();
  }

  /** A canvas cannot read CSS variables, so this resolves them, again after each change of theme. */
  restyle() {
    const probe = this.canvas.style;
    const resolve = (name) => ((probe.color = `var(--${name})`), getComputedStyle(this.canvas).color);
    const names = ["card", "ink", "faint", "edge", "accent", "proved", "partial", "unknown", "failing"];
    this.colors = { ...Object.fromEntries(names.map((name) => [name, resolve(name)])), neutral: resolve("edge") };
    this.font = `500 12px ${getComputedStyle(this.canvas).fontFamily}`;
    this.redraw();
  }

  /** Marks what an entry cites, and brings it into view. */
  show(entry) {
    this.cited = entry ? citedNodes(entry) : new Set();
    [this.current] = this.cited;
    const shown = this.lineage && this.current ? lineageOf(this.cited, READABLE_NODES) : null;
    const crowded = !shown && nodes.length > READABLE_NODES;
    document.querySelector("main").classList.toggle("wide", crowded);
    fill($("extent"), shown && `${number(shown.length)} of ${number(nodes.length)}`);
    const aspect = clamp(this.canvas.clientWidth / this.canvas.clientHeight, 1, 5) || 3;
    const layout = shown ? layOut(shown, aspect) : (this.whole ??= layOut(nodes, aspect));
    if (layout !== this.layout) {
      this.layout = layout;
      this.fit(crowded ? 0 : 0.75);
    }
    this.reveal();
  }

  find(found) {
    this.found = found;
    this.redraw();
  }

  fit(leastScale = this.leastScale) {
    const { clientWidth, clientHeight } = this.canvas;
    const scale = clamp(Math.min((clientWidth - 32) / this.layout.width, (clientHeight - 12) / this.layout.height), leastScale || 0.005, 1.1);
    this.view = { x: (clientWidth - this.layout.width * scale) / 2, y: clientHeight / 2, scale };
    this.leastScale = leastScale;
    this.reveal();
  }

  /** Pans as little as it takes to show the current node. */
  reveal() {
    const { view, canvas } = this;
    const box = this.layout.boxes.get(this.current);
    if (box) {
      view.x = clamp(view.x, 12 - box.x * view.scale, canvas.clientWidth - 12 - (box.x + box.width) * view.scale);
      view.y = clamp(view.y, 6 - box.y * view.scale, canvas.clientHeight - 6 - (box.y + BOX.height) * view.scale);
    }
    this.redraw();
  }

  /** Zooms about a point: by default the current node, or else the middle. */
  zoom(factor, x, y) {
    const { view, canvas } = this;
    const box = this.layout.boxes.get(this.current);
    x ??= box ? clamp(view.x + (box.x + box.width / 2) * view.scale, 0, canvas.clientWidth) : canvas.clientWidth / 2;
    y ??= box ? clamp(view.y + box.y * view.scale, 0, canvas.clientHeight) : canvas.clientHeight / 2;
    factor = clamp(view.scale * factor, 0.005, 2) / view.scale;
    this.view = { x: x - (x - view.x) * factor, y: y - (y - view.y) * factor, scale: view.scale * factor };
    this.redraw();
  }

  nodeAt({ offsetX, offsetY }) {
    const [x, y] = [(offsetX - this.view.x) / this.view.scale, (offsetY - this.view.y) / this.view.scale];
    for (const box of this.layout.boxes.values()) {
      if (x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + BOX.height) return box.node;
    }
  }

  move(event) {
    const { drag, canvas } = this;
    if (!drag) {
      const node = this.nodeAt(event);
      canvas.title = node ? `${node.title}\n${node.note}` : "";
      canvas.style.cursor = node ? "pointer" : "";
      return;
    }
    const [dx, dy] = [event.clientX - drag.x, event.clientY - drag.y];
    drag.moved ||= Math.hypot(dx, dy) > 4;
    Object.assign(this.view, { x: drag.from.x + dx, y: drag.from.y + dy });
    this.redraw();
  }

  press(event) {
    const box = this.layout.boxes.get(this.current);
    const nearest = (others) => others.filter(Boolean).sort((a, b) => Math.abs(a.y - box.y) - Math.abs(b.y - box.y))[0]?.node;
    const along = (side) => nearest(box.node[side].map((node) => this.layout.boxes.get(node)));
    const across = (sign) => nearest([...this.layout.boxes.values()].filter((other) => other.x === box.x && (other.y - box.y) * sign > 0));
    const go = (find) => () => {
      const node = box ? find() : nodes[0];
      if (node) this.onPick(node);
    };
    const act = {
      ArrowLeft: go(() => along("parents")), ArrowRight: go(() => along("children")),
      ArrowUp: go(() => across(-1)), ArrowDown: go(() => across(1)),
      "+": () => this.zoom(1.5), "=": () => this.zoom(1.5), "-": () => this.zoom(1 / 1.5), 0: () => this.fit(0),
    }[event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  }

  redraw() {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.draw();
    });
  }

  draw() {
    const { canvas, pen, view, layout } = this;
    [canvas.width, canvas.height] = [canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio];
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.transform(view.scale, 0, 0, view.scale, view.x, view.y);
    const [left, top] = [-view.x / view.scale, -view.y / view.scale];
    const [right, bottom] = [left + canvas.clientWidth / view.scale, top + canvas.clientHeight / view.scale];
    const inView = [...layout.boxes.values()].filter((box) => box.x < right && box.x + box.width > left && box.y < bottom && box.y + BOX.height > top);

    if (inView.length <= TANGLED_NODES) {
      const touched = new Set(inView.map((box) => box.node));
      this.drawEdges((a, b) => touched.has(a) || touched.has(b), this.colors.edge, 1);
    }
    const marked = this.cited.size === 1 ? (a, b) => a === this.current || b === this.current : (a, b) => this.cited.has(a) && this.cited.has(b);
    this.drawEdges(marked, this.colors.accent, Math.max(1.8, 1 / view.scale));
    Object.assign(pen, { font: this.font, textBaseline: "middle" });
    for (const box of inView) this.drawNode(box);
    pen.globalAlpha = 1;
    const current = layout.boxes.get(this.current);
    if (current) this.outline(current, this.colors.accent, Math.max(2, 2 / view.scale), 3);
  }

  drawEdges(wanted, color, width) {
    const { pen, layout } = this;
    Object.assign(pen, { strokeStyle: color, lineWidth: width });
    for (const path of layout.edges) {
      if (!wanted(path[0].node, path.at(-1).node)) continue;
      pen.beginPath();
      for (let i = 1; i < path.length; i++) {
        const [from, to] = [path[i - 1], path[i]];
        const [x, y, endY] = [from.x + from.width, from.y + from.height / 2, to.y + to.height / 2];
        pen.lineTo(x, y);
        pen.bezierCurveTo((x + to.x) / 2, y, (x + to.x) / 2, endY, to.x, endY);
      }
      pen.stroke();
    }
  }

  outline({ x, y, width }, color, lineWidth, margin = 0) {
    const { pen } = this;
    Object.assign(pen, { strokeStyle: color, lineWidth });
    pen.beginPath();
    pen.roundRect(x - margin, y - margin, width + 2 * margin, BOX.height + 2 * margin, 6 + margin);
    pen.stroke();
  }

  drawNode(box) {
    const { pen, colors } = this;
    const { node, x, y, width } = box;
    const color = colors[node.status.tone];
    const alpha = !this.found || this.found.has(node) ? 1 : 0.25;
    Object.assign(pen, { fillStyle: color, globalAlpha: alpha });
    if (this.view.scale < 0.4) return pen.fillRect(x, y, width, BOX.height); // too small to read

    this.outline(box, color, 2);
    Object.assign(pen, { fillStyle: colors.card, globalAlpha: 1 });
    pen.fill();
    Object.assign(pen, { fillStyle: color, globalAlpha: 0.13 * alpha });
    pen.fill();
    const room = Math.round((width - BOX.padding) / BOX.letter);
    const label = node.title.length > room ? `${node.title.slice(0, room / 2 - 1)}…${node.title.slice(-room / 2)}` : node.title;
    const tally = node.goals.length ? `${node.proved}/${node.goals.length}` : node.model ? "" : node.data.resourceType.slice(0, 6);
    Object.assign(pen, { fillStyle: colors.ink, globalAlpha: alpha, textAlign: "left" });
    pen.fillText(legible(label), x + 9, y + BOX.height / 2, width - BOX.padding + 6);
    Object.assign(pen, { fillStyle: node.goals.length ? color : colors.faint, textAlign: "right" });
    pen.fillText(tally, x + width - 8, y + BOX.height / 2, 34);
  }
}

