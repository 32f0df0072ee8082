// One warp's access: its 32 lanes, wired to the sectors or the banks that they touch.
const SECTOR_BYTES = 32, BANKS = 32, BANK_BYTES = 4;
const MARGIN = 62, PITCH = 24, PICTURE_WIDTH = MARGIN + WARP_SIZE * PITCH, LANES_BOTTOM = 26, WIRES_BOTTOM = 120;

const laneX = lane => MARGIN + (lane + 0.5) * PITCH;
const rowLabel = (text, y) => svg("text", {x: MARGIN - 8, y, class: "right"}, text);

// `target` gives each active lane's tone and the end of its wire.
function drawLanes(addresses, target) {
  return [rowLabel("lane", LANES_BOTTOM / 2), ...addresses.flatMap((address, lane) => {
    const x = laneX(lane), box = {x: x - PITCH / 2 + 1, y: 0, width: PITCH - 2, height: LANES_BOTTOM, rx: 4};
    if (address === null) return svg("rect", {...box, class: "empty"});
    const {tone, end} = target(lane), middle = (LANES_BOTTOM + WIRES_BOTTOM) / 2;
    return [
      svg("path", {class: `wire ${tone}`, d: `M${x} ${LANES_BOTTOM}C${x} ${middle} ${end} ${middle} ${end} ${WIRES_BOTTOM}`}),
      svg("rect", {...box, class: tone}, svg("title", {}, `lane ${lane}: byte ${address}`)),
      svg("text", {x, y: LANES_BOTTOM / 2, class: "inside"}, lane),
    ];
  })];
}

// The pieces that are fetched stand in a row, each filled where it is used. Dots stand for those between them.
function drawPieces({width, space, warp: {addresses}}) {
  const size = space === "constant" ? width : SECTOR_BYTES, GAP = 0.25, HEIGHT = 70;
  const active = addresses.filter(address => address !== null), wanted = [...new Set(active)];
  const pieces = [...new Set(wanted.map(address => Math.floor(address / size)))].sort((a, b) => a - b);
  const places = new Map(), shapes = [];
  let slots = 0;
  pieces.forEach((piece, i) => {
    if (i && piece > pieces[i - 1] + 1) slots += GAP;
    places.set(piece, slots++);
  });
  const pitch = Math.min(WARP_SIZE * PITCH / slots, 8 * PITCH), left = MARGIN + (WARP_SIZE * PITCH - slots * pitch) / 2;
  const xOf = address => left + places.get(Math.floor(address / size)) * pitch + 1 + address % size / size * (pitch - 2);
  const needed = space === "constant" ? 1 : Math.ceil(active.length * width / size), poor = pieces.length > needed;
  const tone = poor ? "bad" : "good", usedWidth = width / size * (pitch - 2);
  pieces.forEach((piece, i) => {
    const x = xOf(piece * size);
    shapes.push(svg("rect", {x, y: WIRES_BOTTOM, width: pitch - 2, height: HEIGHT, class: "empty sector"}));
    if (i % Math.ceil(60 / pitch) === 0 && x + 50 < PICTURE_WIDTH)
      shapes.push(svg("text", {x, y: WIRES_BOTTOM + HEIGHT + 14, class: "left"}, piece * size));
    if (i && piece > pieces[i - 1] + 1) shapes.push(svg("text", {x: x - GAP * pitch / 2 - 1, y: WIRES_BOTTOM + HEIGHT / 2}, "·"));
  });
  for (const address of wanted)
    shapes.push(svg("rect", {x: xOf(address), y: WIRES_BOTTOM, width: usedWidth > 6 ? usedWidth - 1 : usedWidth, height: HEIGHT, class: tone}));
  shapes.push(rowLabel(space === "constant" ? "word" : "sector", WIRES_BOTTOM + HEIGHT / 2), rowLabel("byte", WIRES_BOTTOM + HEIGHT + 14),
              ...drawLanes(addresses, lane => ({tone, end: xOf(addresses[lane]) + usedWidth / 2})));
  if (space === "constant")
    return {shapes, poor, height: WIRES_BOTTOM + HEIGHT + 28, verdict: `${plural(pieces.length, "address", "addresses")}, served one at a time`,
            note: "Constant memory serves one address at a time, to all the lanes that want it."};
  return {shapes, poor, height: WIRES_BOTTOM + HEIGHT + 28,
          verdict: `${plural(pieces.length, "sector")} for ${plural(wanted.length * width, "byte")}: ` +
                   `${percent(wanted.length * width / (pieces.length * size))} is used`,
          note: "Global memory moves in sectors of 32 bytes. The coloured part of each is what the lanes wanted."};
}

// Each row is one pass through the banks. Lanes that want the same word share a cell.
function schedulePasses({width, warp: {addresses, lanes_at_once: part}}) {
  const cells = [], cellOfLane = [], granule = Math.max(width, BANK_BYTES);
  let passes = 0, ways = 1;
  for (let first = 0; first < WARP_SIZE; first += part) {
    const byWord = new Map(), depths = Array(BANKS).fill(0);
    for (let lane = first; lane < first + part; lane++) {
      if (addresses[lane] === null) continue;
      const word = Math.floor(addresses[lane] / granule) * granule / BANK_BYTES, bank = word % BANKS;
      if (!byWord.has(word)) byWord.set(word, {bank, pass: passes + depths[bank], tone: depths[bank]++ ? "bad" : "good", lanes: []});
      (cellOfLane[lane] = byWord.get(word)).lanes.push(lane);
    }
    cells.push(...byWord.values());
    passes += Math.max(...depths);
    ways = Math.max(ways, ...depths);
  }
  return {cells, cellOfLane, passes, ways, span: granule / BANK_BYTES};
}

function drawBanks(access) {
  const {cells, cellOfLane, passes, ways, span} = schedulePasses(access);
  const top = WIRES_BOTTOM + 24, row = Math.min(28, 360 / passes), shapes = [rowLabel("bank", top - 12)];
  const xOf = bank => MARGIN + bank * PITCH + 1;
  for (let bank = 0; bank < BANKS; bank++)
    shapes.push(svg("text", {x: laneX(bank), y: top - 12}, bank),
                svg("rect", {x: xOf(bank), y: top, width: PITCH - 2, height: passes * row, class: "empty"}));
  for (let pass = 0; pass < passes; pass++)
    if (row > 16 || !pass || pass % 4 === 3) shapes.push(rowLabel(`pass ${pass + 1}`, top + (pass + 0.5) * row));
  for (const {bank, pass, tone, lanes} of cells) {
    const y = top + pass * row;
    shapes.push(svg("rect", {x: xOf(bank), y: y + 0.5, width: span * PITCH - 2, height: row - 1, rx: 2, class: tone},
                    svg("title", {}, `${plural(lanes.length, "lane")}: ${lanes.join(", ")}`)));
    if (row > 14) shapes.push(svg("text", {x: xOf(bank) + span * PITCH / 2 - 1, y: y + row / 2, class: "inside"}, lanes.length > 1 ? `×${lanes.length}` : lanes[0]));
  }
  shapes.push(...drawLanes(access.warp.addresses, lane => ({tone: cellOfLane[lane].tone, end: xOf(cellOfLane[lane].bank) + span * PITCH / 2 - 1})));
  return {shapes, poor: ways > 1, height: top + passes * row + 4,
          verdict: `${ways > 1 ? `${ways}-way bank conflict` : "No bank conflict"}: ${plural(passes, "pass", "passes")}`,
          note: "Each of the 32 banks serves one word in a pass, to all the lanes that want it."};
}

function showAccess(access) {
  const {shapes, height, poor, verdict, note} = (access.space === "shared" ? drawBanks : drawPieces)(access);
  const turns = access.warp.collisions;
  byId("verdict").textContent = verdict + (turns ? `, and ${turns + 1} lanes take turns at one address` : "");
  byId("verdict").className = poor || turns ? "poor" : "";
  byId("warp").replaceChildren(svg("svg", {viewBox: `0 0 ${PICTURE_WIDTH} ${height}`, role: "img", "aria-label": verdict}, ...shapes));
  byId("warp-note").textContent = `${note} This is the costliest of ${plural(access.requests, "request")}.`;
}

const wasteOf = ({conflicts = 0, replays = 0, sectors = 0, collisions, lanes, width}) =>
  conflicts + replays + collisions + Math.max(sectors - lanes * width / SECTOR_BYTES, 0);

function showAccesses(line) {
  const accesses = line?.accesses ?? [], list = byId("accesses");
  const buttons = accesses.map(access => {
    const button = html("button", {}, `${access.space} ${access.kind}${access.variable ? ` of ${access.variable}` : ""}, ${plural(access.width, "byte")}`);
    button.onclick = () => {
      markChosen(list, button);
      showAccess(access);
    };
    return button;
  });
  list.replaceChildren(...buttons);
  for (const id of ["verdict", "warp"]) byId(id).replaceChildren();
  byId("warp-note").textContent = "Choose a line that reads or writes memory.";
  buttons[accesses.indexOf(greatest(accesses, wasteOf))]?.click();
}
