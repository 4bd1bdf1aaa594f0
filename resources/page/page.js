// Builds each step's figures and controls from the lesson's data. All that users wrote goes in as text.

const lesson = JSON.parse(document.getElementById("lesson").textContent);

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function imageOf(picture) {
  const { width, height, title } = picture;
  return element("img", { src: lesson.images[picture.image], width, height, alt: title, decoding: "sync" });
}

function figureOf(picture) {
  const wide = picture.kind === "chart" && picture.width > 600;
  const reading = element("span", { className: "reading" }, picture.reading);
  const caption = element("figcaption", {}, picture.title, reading);
  const className = `${picture.kind} ${wide ? "wide" : ""} ${isMagnified(picture) ? "pixels" : ""}`;
  const style = picture.kind === "chart" ? `max-width: ${1.1 * picture.width}px` : "";
  return element("figure", { className, style }, imageOf(picture), caption);
}

function isMagnified(picture) {
  return ["before", "after"].includes(picture.kind) && picture.width < 260;
}

// The picture after denoising lies over the one before, from the divider on. `wipe` remembers where that is.
function wipeOf(before, after, wipe) {
  const top = imageOf(after);
  const divider = element("div", { className: "divider" });
  const slider = element("input", { type: "range", className: "wiper", min: 0, max: 100, value: wipe.percent });
  slider.setAttribute("aria-label", "The divider between before and after");
  slider.oninput = () => {
    wipe.percent = slider.value;
    top.style.clipPath = `inset(0 0 0 ${slider.value}%)`;
    divider.style.left = `${slider.value}%`;
  };
  slider.oninput();
  const titles = [before, after].map((picture) => element("span", {}, picture.title));
  return element("figure", { className: isMagnified(before) ? "pixels" : "" },
    element("div", { className: "wipe" }, imageOf(before), top, divider), slider,
    element("figcaption", { className: "pair" }, ...titles));
}

function figuresOf(pictures, wipe) {
  const after = pictures.findIndex((picture) => picture.kind === "after");
  const before = pictures[after - 1]?.kind === "before" ? after - 1 : -1;
  return pictures.flatMap((picture, index) =>
    before < 0 || (index !== before && index !== after) ? [figureOf(picture)]
      : index === before ? [wipeOf(picture, pictures[after], wipe)] : []);
}

function quote(section, numbers) {
  for (const span of section.querySelectorAll("[data-number]")) {
    span.textContent = numbers[span.dataset.number] ?? span.textContent;
  }
}

// A slider's views were made with the others at their starts, so moving one puts those back.
function slidersOf(sliders, show) {
  const resets = [];
  return sliders.map(({ title, start, stops }) => {
    const input = element("input", { type: "range", min: 0, max: stops.length - 1 });
    const output = element("output");
    const moveTo = (index) => {
      input.value = index;
      output.textContent = stops[index].label;
    };
    const reset = () => moveTo(stops.findIndex((stop) => stop.value === start));
    resets.push(reset);
    reset();
    input.oninput = () => {
      const index = Number(input.value);
      resets.forEach((other) => other());
      moveTo(index);
      show(stops[index].view);
    };
    return element("label", { className: "slider" }, title, input, output);
  });
}

document.querySelectorAll("section").forEach((section, index) => {
  const step = lesson.steps[index];
  const figures = element("div", { className: "figures" });
  const controls = element("div", { className: "controls" });
  const wipe = { percent: 50 };
  const show = (view) => {
    figures.replaceChildren(...figuresOf(view.pictures, wipe));
    quote(section, view.numbers);
  };
  section.querySelector(".stage").append(figures, controls);
  if (step.plane) {
    showPlane(step.plane, figures, controls, (numbers) => quote(section, numbers));
  } else if (step.ball) {
    showBall(step.ball, figures, controls, (numbers) => quote(section, numbers));
  } else {
    controls.append(...slidersOf(step.sliders, show));
    show(step.view);
  }
});
