// Copies of a question's graph to click and to draw on. exgen/html/dag.py draws all its lines as
// one path: a closed outline for each name, in the same order, and then the arcs.

const ZOOM = 1.4;

const namesIn = (figure) => [...figure.querySelectorAll("[data-node]")];

function shape(kind, d) {
  const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
  path.setAttribute("class", kind);
  path.setAttribute("d", d);
  return path;
}

// Puts a copy of the graph after `place`. Null unless just one figure has all these nodes.
export function copyGraph(wanted, place) {
  const fitting = [...document.querySelectorAll(".statement svg.dag")].filter((figure) =>
    wanted.every((node) => namesIn(figure).some((name) => name.dataset.node === node)),
  );
  if (fitting.length !== 1) return null;
  const figure = fitting[0].cloneNode(true);
  figure.classList.add("copy");
  figure.style.width = `${figure.width.baseVal.value * ZOOM}px`;
  place.after(figure);

  const lines = figure.querySelector("path[stroke]");
  const pieces = lines.getAttribute("d").split(/(?=M)/);
  const nodes = new Map();
  for (const name of namesIn(figure)) {
    const outline = shape("node", pieces.shift());
    name.before(outline);
    nodes.set(name.dataset.node, outline);
  }
  const arcs = pieces.map((d) => {
    const path = shape("arc", d);
    lines.before(path);
    const ends = [0, path.getTotalLength()].map((along) => path.getPointAtLength(along));
    return { path, ends: ends.map((point) => nearest(nodes, point)) };
  });
  return { nodes, arcs };
}

function nearest(nodes, { x, y }) {
  const gap = ([, outline]) => {
    const box = outline.getBBox();
    const radius = box.height / 2;
    const along = Math.min(Math.max(x, box.x + radius), box.x + box.width - radius);
    return Math.hypot(x - along, y - box.y - radius);
  };
  return [...nodes].reduce((best, node) => (gap(node) < gap(best) ? node : best))[0];
}

// `state` is "open" or "blocked".
export function tracePath({ nodes, arcs }, path, state) {
  for (const [name, outline] of nodes) {
    outline.setAttribute("class", path.includes(name) ? `node ${state}` : "node");
  }
  for (const arc of arcs) {
    const [from, to] = arc.ends.map((name) => path.indexOf(name));
    const taken = from >= 0 && to >= 0 && Math.abs(from - to) === 1;
    arc.path.setAttribute("class", taken ? `arc ${state}` : "arc");
  }
}
