"use strict";

// ITKrM with d = 2 and S = 1. `stepInPlane` follows the library's, and a test compares the two.

const dot = (a, b) => a[0] * b[0] + a[1] * b[1];
const plus = (a, b, factor = 1) => [a[0] + factor * b[0], a[1] + factor * b[1]];
const scaled = (a, factor) => plus([0, 0], a, factor);
const unit = (a) => scaled(a, 1 / Math.hypot(...a));
const sumOf = (vectors) => vectors.reduce((sum, one) => plus(sum, one), [0, 0]);

function termsOf(signals, atoms) {
  return signals.map((signal) => {
    const sizes = atoms.map((atom) => Math.abs(dot(atom, signal)));
    const atom = sizes.indexOf(Math.max(...sizes));
    const overlap = dot(atoms[atom], signal);
    return { signal, atom, overlap, residual: plus(signal, atoms[atom], -overlap) };
  });
}

// One candidate is learned from the residuals. It takes the place of the lesser of two atoms that are nearly alike,
// or else of one that no signal chose.
function replaceWasted(atoms, scores, terms, guess) {
  const alike = 0.7;
  const sum = sumOf(terms.map(({ residual }) => scaled(residual, Math.sign(dot(residual, guess)))));
  const candidate = Math.hypot(...sum) > 0 ? unit(sum) : guess;
  const fitsInPlaceOf = (gone) => atoms.every((atom, k) => k === gone || Math.abs(dot(atom, candidate)) <= alike);
  const pairs = atoms.flatMap((one, i) => atoms.slice(0, i).map((other, j) => ({
    coherence: Math.abs(dot(one, other)), kept: scores[i] > scores[j] ? i : j, dropped: scores[i] > scores[j] ? j : i,
  })));
  const taken = new Set();
  for (const { coherence, kept, dropped } of pairs.sort((one, other) => other.coherence - one.coherence)) {
    if (coherence <= alike || taken.has(kept) || taken.has(dropped)) continue;
    taken.add(kept).add(dropped);
    if (fitsInPlaceOf(dropped)) {
      const weight = Math.sign(dot(atoms[kept], atoms[dropped])) * scores[dropped];
      const merged = unit(plus(scaled(atoms[kept], Math.max(1, scores[kept])), atoms[dropped], weight));
      return atoms.map((atom, k) => (k === kept ? merged : k === dropped ? candidate : atom));
    }
  }
  const unused = scores.findIndex((score, k) => score === 0 && fitsInPlaceOf(k));
  return atoms.map((atom, k) => (k === unused ? candidate : atom));
}

function stepInPlane({ signals, atoms, chances, replace }) {
  const terms = termsOf(signals, atoms);
  const chosen = atoms.map((_, k) => terms.filter((term) => term.atom === k));
  // In units of the atom's own part, so that the sum starts at the arrow's tip.
  const pulls = chosen.map((own) => scaled(
    sumOf(own.map((term) => scaled(term.residual, Math.sign(term.overlap)))),
    1 / (own.reduce((sum, term) => sum + Math.abs(term.overlap), 0) || 1)));
  const moved = atoms.map((atom, k) => (chosen[k].length > 0 ? unit(plus(atom, pulls[k])) : chances[k + 1]));
  const energyOf = (part) => terms.reduce((sum, term) => sum + dot(term[part], term[part]), 0);
  return {
    terms, pulls, error: Math.sqrt(energyOf("residual") / energyOf("signal")),
    next: replace ? replaceWasted(moved, chosen.map((own) => own.length), terms, chances[0]) : moved,
  };
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
  made.append(...children);
  return made;
}

function line(from, to, stroke, width, more = {}) {
  const ends = { x1: from[0], y1: -from[1], x2: to[0], y2: -to[1] };
  return shape("line", { ...ends, stroke, "stroke-width": width, "stroke-linecap": "round", ...more });
}

function arrow(from, to, stroke, width) {
  const back = scaled(unit(plus(from, to, -1)), 4.5 * width);
  const barbs = [0.4, -0.4].map((side) => plus(plus(to, back), [-back[1], back[0]], side));
  return back.every(Number.isFinite) ? [from, ...barbs].map((end) => line(to, end, stroke, width)) : [];
}

function drawPlane(scene, step, summed) {
  const origin = [0, 0];
  const pink = "#cc3f8f";
  const dots = step.terms.flatMap(({ signal, atom, residual }) => [
    line(signal, plus(signal, residual, -1), summed ? pink : "#c4c9d0", 0.005),
    shape("circle", { cx: signal[0], cy: -signal[1], r: 0.016, fill: scene.colours[atom] })]);
  const arrows = scene.atoms.flatMap((atom, k) => {
    const colour = scene.colours[k];
    const goal = plus(atom, step.pulls[k]);
    return [
      line(origin, scaled(atom, -1), colour, 0.004, { "stroke-dasharray": "0.004 0.02" }),
      ...arrow(origin, atom, colour, 0.017),
      ...(summed ? [...arrow(atom, goal, pink, 0.013), line(origin, goal, colour, 0.008, { "stroke-dasharray": "0.03" })] : [])];
  });
  return [shape("circle", { r: 1, fill: "none", stroke: "#d3d7dd", "stroke-width": 0.005 }), ...dots, ...arrows];
}

// As in the window, Step first sums the residuals, and from then on moves the atoms and sums again.
function showPlane(start, figures, controls, quote) {
  let scene, iteration, summed, step, playing;
  const drawing = shape("g", {});
  const handles = start.atoms.map((_, k) => shape("circle", {
    class: "arrow", r: 0.13, fill: start.colours[k], "fill-opacity": 0.18, tabindex: 0, role: "button",
    "aria-label": `Atom ${k + 1}: drag it, or turn it with the arrow keys`,
  }));
  const svg = shape("svg", { viewBox: "-1.2 -1.2 2.4 2.4" }, drawing, ...handles);
  const caption = element("figcaption");
  const replace = element("input", { type: "checkbox" });
  const redraw = () => {
    step = stepInPlane(scene);
    drawing.replaceChildren(...drawPlane(scene, step, summed));
    scene.atoms.forEach(([x, y], k) => Object.entries({ cx: x, cy: -y }).forEach((pair) => handles[k].setAttribute(...pair)));
    const numbers = { iteration: String(iteration), error: step.error.toFixed(3) };
    caption.textContent = `Iteration ${numbers.iteration}, error ${numbers.error}`;
    quote(numbers);
  };
  const restart = (changes) => {
    clearInterval(playing);
    [scene, iteration, summed] = [{ ...scene, ...changes }, 0, false];
    replace.checked = scene.replace;
    redraw();
  };
  const advance = () => {
    if (summed) [scene.atoms, iteration] = [step.next, iteration + 1];
    summed = true;
    redraw();
  };
  const play = () => {
    clearInterval(playing);
    playing = setInterval(() => {
      advance();
      if (step.next.every((atom, k) => dot(atom, scene.atoms[k]) > 0.9999996)) clearInterval(playing);
    }, 350);
  };
  handles.forEach((handle, k) => {
    const turnTo = (angle) =>
      restart({ atoms: scene.atoms.map((atom, other) => (other === k ? [Math.cos(angle), Math.sin(angle)] : atom)) });
    handle.onpointerdown = (event) => handle.setPointerCapture(event.pointerId);
    handle.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false }); // Or the page scrolls.
    handle.onpointermove = (event) => {
      const { x, y, width, height } = svg.getBoundingClientRect();
      if (handle.hasPointerCapture(event.pointerId)) {
        turnTo(Math.atan2(y + height / 2 - event.clientY, event.clientX - x - width / 2));
      }
    };
    handle.onkeydown = (event) => {
      const turn = { ArrowLeft: 1, ArrowRight: -1 }[event.key];
      if (turn) turnTo(Math.atan2(scene.atoms[k][1], scene.atoms[k][0]) + (turn * Math.PI) / 36);
    };
  });
  replace.onchange = () => {
    scene.replace = replace.checked;
    redraw();
  };
  figures.append(element("figure", { className: "plane" }, svg, caption));
  controls.append(
    element("button", { onclick: advance }, "Step"), element("button", { onclick: play }, "Play"),
    element("button", { onclick: () => restart(start) }, "Reset"), element("label", {}, replace, " With replacement"));
  restart(start);
}
