function overlay(sample) {
  const lines = (sample.pointers ?? []).map(({ role, pivot, tip }) =>
    svg("line", { class: role, x1: pivot[0], y1: pivot[1], x2: tip[0], y2: tip[1] }));
  const windows = sample.windows.map((corners) => svg("polygon", { points: corners.join(" ") }));
  const dots = (sample.ticks ?? []).map(({ point, labelled }) =>
    svg("circle", { cx: point[0], cy: point[1], r: sample.width / (labelled ? 110 : 260) }));
  const boxes = sample.boxes.map(([x, y, right, bottom]) =>
    svg("rect", { x, y, width: right - x, height: bottom - y }));
  const texts = sample.texts.flatMap(({ text, quad, legible }) => [
    svg("polygon", { class: legible ? "legible" : "lost", points: quad.join(" ") }),
    svg("text", { x: quad[0][0], y: quad[0][1], "font-size": sample.width / 32 }, text),
  ]);
  const masks = sample.mask
    ? [svg("image", { href: sample.mask, width: sample.width, height: sample.height, preserveAspectRatio: "none" })]
    : [];
  return svg("svg", { viewBox: `0 0 ${sample.width} ${sample.height}`, "aria-hidden": "true" },
    svg("g", { class: "masks" }, ...masks), svg("g", { class: "texts" }, ...texts),
    svg("g", { class: "box" }, ...boxes), svg("g", { class: "ticks" }, ...dots), svg("g", { class: "pointers" }, ...lines, ...windows));
}

function figure(sample) {
  const reading = [sample.answer, sample.unit].filter(Boolean).join(" ");
  const answer = sample.task === "read" ? reading : `${sample.task}: ${sample.answer}`;
  const texts = [sample.id, sample.prompt, sample.rationale, listed(sample.appearance ?? {})];
  return html("figure", {},
    html("div", { class: "picture" }, html("img", { src: sample.image, alt: `A dial with the answer ${answer}` }), overlay(sample)),
    html("figcaption", {},
      html("span", { class: "answer" }, answer), html("span", { class: "role" }, sample.role),
      html("details", {}, html("summary", {}, "labels"), ...texts.filter(Boolean).map((text) => html("p", {}, text)))));
}

const cards = data.gallery.map((row) => ({
  row,
  node: html("article", { class: "card" },
    html("div", { class: "members" }, ...row.members.map(figure)), html("p", { class: "facts" }, listed(row.facts))),
}));
const search = html("input", { type: "search", name: "answer", size: 8 });
const selects = [];

function applyFilters() {
  for (const { row, node } of cards) {
    const found = row.members.some(({ answer, unit }) => `${answer} ${unit ?? ""}`.includes(search.value.trim()));
    node.hidden = !found || selects.some((select) => select.selectedIndex > 0 && select.value !== row.filters[select.name]);
  }
  const shown = cards.filter(({ node }) => !node.hidden).length;
  byId("shown").textContent = `${count(shown)} of the gallery's ${count(cards.length)} rows`;
}

function addControls() {
  const samples = data.gallery.flatMap((row) => row.members);
  const names = ["pointers", "ticks", "box"];
  if (samples.some(({ texts }) => texts.length)) names.push("texts");
  if (samples.some(({ mask }) => mask)) names.push("masks");
  for (const name of names) {
    const box = html("input", { type: "checkbox", name });
    box.addEventListener("change", () => document.body.classList.toggle(`show-${name}`, box.checked));
    byId("overlays").append(html("label", {}, box, ` ${name}`));
  }
  for (const name of Object.keys(data.gallery[0]?.filters ?? {})) {
    const values = [...new Set(data.gallery.map((row) => row.filters[name]).filter(Boolean))].sort();
    if (values.length < 2) continue;
    const options = values.map((value) => html("option", { value }, value));
    selects.push(html("select", { name }, html("option", { value: "" }, "all"), ...options));
    byId("filters").append(html("label", {}, `${name} `, selects.at(-1)));
  }
  byId("filters").append(html("label", {}, "answer ", search));
  byId("filters").addEventListener("input", applyFilters);
}

function histogram({ name, bars, end, named }) {
  const most = Math.max(...bars.map(([, size]) => size));
  const share = (size) => `${(100 * size) / most}%`;
  const body = named
    ? bars.map(([label, size]) =>
        html("div", { class: "named", style: `--share: ${share(size)}` }, html("span", {}, label), html("span", {}, count(size))))
    : [
        html("div", { class: "bars" }, ...bars.map(([label, size]) =>
          html("div", { class: "bar", style: `height: ${share(size)}`, title: `from ${label}: ${size}` }))),
        html("div", { class: "ends" }, ...[bars[0][0], `peak ${count(most)}`, end].map((text) => html("span", {}, text))),
      ];
  return html("div", { class: "histogram" }, html("h3", {}, name), ...body);
}

document.title = byId("name").textContent = data.name;
byId("summary").textContent =
  `${count(data.rows)} ${data.kind} rows${data.plates ? ` from ${count(data.plates)} plates` : ""}.${data.complete ? "" : " This dataset is not complete."}`;
byId("gallery").style.setProperty("--members", data.gallery[0]?.members.length ?? 1);
byId("gallery").append(...cards.map(({ node }) => node));
byId("histograms").append(...data.histograms.map(histogram));
addControls();
applyFilters();
