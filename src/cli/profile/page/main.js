// The tables, and what is chosen: a kernel, one of its lines, and a counter.
const chosen = {kernel: null, line: null, counter: null};
const kernelRows = new Map();

const conflictsOf = ({counters}) => counters.shared_load_conflicts + counters.shared_store_conflicts + counters.shared_atomic_conflicts;

function meterCell(share, text, poorBelow) {
  if (typeof share !== "number") return html("td", {}, "–");
  return html("td", {class: share < poorBelow ? "poor" : ""}, text ?? percent(share),
              html("span", {class: "meter"}, html("i", {style: `width: ${percent(share)}`})));
}

function showKernels() {
  const counted = [
    ["loaded bytes used", ({ratios}) => meterCell(ratios.global_load_efficiency, null, 0.5)],
    ["stored bytes used", ({ratios}) => meterCell(ratios.global_store_efficiency, null, 0.5)],
    ["bank conflicts", kernel => html("td", {class: conflictsOf(kernel) ? "poor" : ""}, brief(conflictsOf(kernel) || 0))],
    ["active lanes", ({ratios: {active_lanes: lanes}}) => meterCell(lanes && lanes / WARP_SIZE, lanes?.toFixed(1), 0.75)],
  ];
  const columns = [
    ["kernel", ({name}) => html("td", {title: name}, html("code", {}, shortName(name)))],
    ["launches", ({launches}) => html("td", {}, brief(launches))],
    ["time", ({seconds}) => html("td", {}, duration(seconds))],
    ...profile.counted ? counted : [],
    ["occupancy", ({occupancy}) => meterCell(occupancy, null, 0.5)],
  ];
  for (const kernel of profile.kernels)
    kernelRows.set(kernel, choosable(html("tr", {}, ...columns.map(([, cell]) => cell(kernel))), () => chooseKernel(kernel)));
  byId("kernels").append(html("tr", {}, ...columns.map(([title]) => html("th", {}, title))), ...kernelRows.values());
  byId("kernels-note").textContent = `${profile.counted ? "Times are the CPU's, and include the counting. " : ""}Occupancy is for the ${profile.gpu.title}.`;
}

function showOccupancy({launch, occupancy}) {
  if (!launch) return byId("occupancy").replaceChildren();
  const {block, resident_blocks: blocks, registers, registers_estimated: estimated, shared_bytes: shared, limiter} = launch;
  const warps = Math.ceil(block[0] * block[1] * block[2] / WARP_SIZE);
  const slots = Array.from({length: profile.gpu.warps}, (_, slot) =>
    html("i", {class: slot < blocks * warps ? ["even", "odd"][Math.floor(slot / warps) % 2] : ""}));
  byId("occupancy").replaceChildren(html("div", {class: "slots"}, ...slots), html("p", {class: "note"},
    `${percent(occupancy)}: a multiprocessor holds ${plural(blocks, "block")} of ${plural(warps, "warp")}, limited by ${limiter}. ` +
    `A block is ${block.join(" × ")} threads with ${plural(shared, "byte")} of shared memory` +
    (registers ? `, and a thread has ${estimated ? "an estimated " : ""}${registers} registers.` : ".")));
}

function chooseLine(line) {
  chosen.line = line;
  showSource(chosen.kernel, chosen.counter, line, chooseLine);
  showAccesses(line);
}

// The counter that best shows a kind of finding.
function counterFor(kind, line) {
  const patterns = {"uncoalesced": /_sectors$/, "misaligned": /_sectors$/, "bank-conflict": /_conflicts$/, "divergence": /^divergent/,
                    "atomic-contention": /_collisions$/, "constant-serialization": /_replays$/, "local-memory": /^local/};
  return greatest(Object.keys(meanings).filter(name => patterns[kind]?.test(name)), name => line.counters[name]) ?? "warp_instructions";
}

function chooseKernel(kernel, finding = profile.findings.find(({symbol}) => symbol === kernel.symbol)) {
  markChosen(byId("kernels"), kernelRows.get(kernel));
  if (!profile.counted) return;
  const line = kernel.lines.find(({file, line}) => file === finding?.file && line === finding.line) ??
    greatest(kernel.lines, ({accesses}) => accesses.reduce((sum, access) => sum + access.requests + wasteOf(access), 0));
  const present = Object.entries(kernel.counters).filter(([, value]) => value);
  Object.assign(chosen, {kernel, counter: counterFor(finding?.kind, line)});
  byId("kernel-name").textContent = shortName(kernel.name);
  byId("counter").replaceChildren(...present.map(([name]) => html("option", {value: name}, spaced(name))));
  byId("counter").value = chosen.counter;
  byId("counters").replaceChildren(...present.flatMap(([name, value]) => [html("dt", {title: meanings[name]}, spaced(name)), html("dd", {}, brief(value))]));
  chooseLine(line);
  showOccupancy(kernel);
  showRoofline(kernel, other => chooseKernel(other));
}

const kernelOf = finding => profile.kernels.find(({symbol}) => symbol === finding.symbol);

function showFindings() {
  byId("findings-section").hidden = !profile.findings.length;
  byId("findings").append(...profile.findings.map(finding => choosable(html("div", {class: "finding"},
    html("code", {}, `${baseName(finding.file)}:${finding.line} in ${shortName(finding.kernel).slice(0, 80)}`), html("p", {}, finding.message),
    html("p", {class: "advice"}, `Try: ${finding.advice}`)), () => chooseKernel(kernelOf(finding), finding))));
}

function setUpPage() {
  const named = name => profile.kernels.find(kernel => kernel.name === name);
  byId("command").textContent = profile.command.map(baseName).join(" ");
  byId("summary").textContent = [duration(profile.seconds), ...profile.devices, profile.status ? `exit status ${profile.status}` : "",
                                 profile.complete ? "" : "incomplete"].filter(Boolean).join(" · ");
  for (const section of document.querySelectorAll(".counted")) section.hidden = !profile.counted;
  showKernels();
  showFindings();
  const drawTimeline = setUpTimeline(name => named(name) && chooseKernel(named(name)));
  byId("counter").onchange = ({target}) => {
    chosen.counter = target.value;
    chooseLine(chosen.line);
  };
  byId("theme").onclick = () => {
    const style = document.documentElement.style;
    const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = dark ? "light" : "dark";
    drawTimeline();
  };
  // A link may name a kernel after its #.
  const first = named(decodeURIComponent(location.hash.slice(1))) ?? (profile.findings.length ? kernelOf(profile.findings[0]) : profile.kernels[0]);
  if (first) chooseKernel(first);
}

setUpPage();
