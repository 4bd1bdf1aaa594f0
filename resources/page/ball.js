// A line of solutions and an ℓp ball. `leastSolution` follows the library's, and a test compares it with a search.

const normOf = (point, power) => (Math.abs(point[0]) ** power + Math.abs(point[1]) ** power) ** (1 / power);
const coordinateText = (value) => (value === 0 ? "0" : value.toFixed(2).replace("-", "−"));

function leastSolution({ line: [from, to], power }) {
  const normal = [from[1] - to[1], to[0] - from[0]];
  const strong = Math.abs(normal[1]) > Math.abs(normal[0]) ? 1 : 0;
  const weak = power > 1 ? Math.abs(normal[1 - strong] / normal[strong]) ** (1 / (power - 1)) : 0;
  const way = normal.map((entry, index) => Math.sign(entry) * (index === strong ? 1 : weak));
  return scaled(way, dot(normal, from) / dot(normal, way));
}

function drawBall(scene, reach) {
  const [ballColour, lineColour] = scene.colours;
  const least = leastSolution(scene);
  const radius = scene.growth * normOf(least, scene.power);
  const rim = Array.from({ length: 360 }, (_, degrees) => {
    const way = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
    return scaled(way, radius / normOf(way, scene.power));
  });
  const along = scaled(unit(plus(scene.line[1], scene.line[0], -1)), 4 * reach);
  const label = (x, y, text) => shape("text", { x, y, "font-size": 0.11, fill: "#5b6470" }, text);
  return [
    line([-reach, 0], [reach, 0], "#9aa1ab", 0.008), line([0, -reach], [0, reach], "#9aa1ab", 0.008),
    label(reach - 0.14, 0.13, "x₁"), label(-0.16, 0.1 - reach, "x₂"), label(0.97, 0.13, "1"), label(-0.1, -0.96, "1"),
    shape("polygon", { class: "ball", points: rim.join(" "), fill: ballColour, "fill-opacity": 0.22, stroke: ballColour, "stroke-width": 0.015 }),
    line(plus(scene.line[0], along, -1), plus(scene.line[0], along), lineColour, 0.02),
    ...(scene.growth === 1 ? [shape("circle", { class: "least", cx: least[0], cy: -least[1], r: 0.035 })] : [])];
}

function showBall(start, figures, controls, quote) {
  const reach = 1.6;
  let scene, growing;
  const drawing = shape("g", {});
  const handles = start.line.map((_, k) => shape("circle", {
    class: "arrow", r: 0.08, fill: "#fff", stroke: start.colours[1], "stroke-width": 0.02, tabindex: 0, role: "button",
    "aria-label": `Point ${k + 1} of the line: drag it, or move it with the arrow keys`,
  }));
  const svg = shape("svg", { viewBox: `${-reach} ${-reach} ${2 * reach} ${2 * reach}` }, drawing, ...handles);
  const caption = element("figcaption");
  const power = element("input", { type: "range", min: 0.3, max: 3, step: 0.1 });
  const output = element("output");
  const change = (changes) => {
    scene = { ...scene, ...changes };
    drawing.replaceChildren(...drawBall(scene, reach));
    scene.line.forEach(([x, y], k) => Object.entries({ cx: x, cy: -y }).forEach((pair) => handles[k].setAttribute(...pair)));
    const [x1, x2] = leastSolution(scene).map(coordinateText);
    caption.textContent = scene.growth === 1 ? `The ball touches at (${x1}, ${x2}).` : "The ball does not touch yet.";
    power.value = scene.power;
    output.textContent = scene.power.toFixed(1);
    quote({ p: String(scene.power), x1, x2 });
  };
  const placeOf = (event) => {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    return [x, -y];
  };
  handles.forEach((handle, k) => {
    const moveTo = (point) => {
      const inView = point.map((value) => Math.max(-reach, Math.min(reach, value)));
      if (normOf(plus(inView, scene.line[1 - k], -1), 2) > 0.15) change({ line: scene.line.map((old, index) => (index === k ? inView : old)) });
    };
    handle.onpointerdown = (event) => handle.setPointerCapture(event.pointerId);
    handle.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false }); // Or the page scrolls.
    handle.onpointermove = (event) => handle.hasPointerCapture(event.pointerId) && moveTo(placeOf(event));
    handle.onkeydown = (event) => {
      const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
      if (way) moveTo(plus(scene.line[k], way, 0.05));
      return !way;
    };
  });
  svg.onpointermove = (event) => {
    if (event.buttons === 1 && !handles.includes(event.target)) {
      const touching = normOf(leastSolution(scene), scene.power);
      change({ growth: Math.min(touching, normOf(placeOf(event), scene.power)) / touching || 0 });
    }
  };
  const reset = (changes) => {
    clearInterval(growing);
    change(changes);
  };
  const grow = () => {
    reset({ growth: scene.growth < 1 ? scene.growth : 0 });
    growing = setInterval(() => (scene.growth < 0.98 ? change({ growth: scene.growth + 0.02 }) : reset({ growth: 1 })), 30);
  };
  power.oninput = () => change({ power: Number(power.value) });
  figures.append(element("figure", { className: "plane" }, svg, caption));
  controls.append(element("button", { onclick: grow }, "Grow"), element("button", { onclick: () => reset(start) }, "Reset"),
    element("label", { className: "slider" }, "p", power, output));
  change(start);
}
