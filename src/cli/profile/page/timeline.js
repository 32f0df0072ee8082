// The timeline, on a canvas. The wheel zooms, and dragging moves. Times are in nanoseconds.
const COLOURS = {kernel: "accent", copy: "good", fill: "good", callback: "bad", api: "faint",
                 range: "other", interval: "other", mark: "other"};

// Gives each span the first row that is free when it starts.
function layOutTrack({name, device, process, spans}, severalProcesses) {
  const MOST_ROWS = 8, rowEnds = [];
  const placed = spans
    .map(([start, end, category, text, count, amount, unfinished]) =>
      ({start, end, category: timeline.texts[category], name: timeline.texts[text], count, amount, unfinished}))
    .sort((a, b) => a.start - b.start || b.end - a.end);
  for (const span of placed) {
    const free = device ? 0 : rowEnds.findIndex(end => end <= span.start);
    span.row = free >= 0 ? free : Math.min(rowEnds.length, MOST_ROWS - 1);
    rowEnds[span.row] = span.end;
  }
  const place = [severalProcesses ? `process ${process + 1}` : "", profile.devices.length > 1 ? device.split(":")[0] : ""];
  return {label: [name, ...place].filter(Boolean).join(", "), device, spans: placed, rows: rowEnds.length};
}

function describeSpan({name, category, start, end, count, amount, unfinished}) {
  const size = amount ? `, ${plural(amount, category === "kernel" ? "block" : "byte")}` : "";
  return `${count > 1 ? `${brief(count)} × ` : ""}${name || category}\n` +
    `${duration((end - start) / 1e9)}${size}${unfinished ? ", unfinished" : ""}`;
}

function setUpTimeline(chooseKernelNamed) {
  const canvas = byId("timeline"), pen = canvas.getContext("2d"), tip = byId("tip");
  const tracks = timeline.tracks.map(track => layOutTrack(track, timeline.tracks.some(other => other.process)))
    .sort((a, b) => Boolean(a.device) - Boolean(b.device));
  const spans = tracks.flatMap(track => track.spans);
  const whole = spans.length ? {start: greatest(spans, span => -span.start).start, end: greatest(spans, span => span.end).end + 1}
                             : {start: 0, end: 1};
  let view = whole, unit, left, scale, dragged;

  const xOf = time => left + (time - view.start) * scale;
  const timeAt = x => view.start + (x - left) / scale;

  function colour(name) {
    canvas.style.color = `var(--${name})`;
    return getComputedStyle(canvas).color;
  }

  function write(text, x, y, width) {
    const fitting = Math.floor(width / (0.48 * unit));
    if (fitting > 3) pen.fillText(text.length > fitting ? `${text.slice(0, fitting - 1)}…` : text, x, y, width);
  }

  function drawAxis(height) {
    const rough = 8 * unit / scale, power = 10 ** Math.floor(Math.log10(rough));
    const step = power * [1, 2, 5, 10].find(factor => factor * power >= rough);
    const [divisor, name] = view.end >= 1e9 ? [1e9, "s"] : [1e6, "ms"];
    const digits = Math.max(0, Math.ceil(Math.log10(divisor / step)));
    for (let time = Math.ceil(view.start / step) * step; time < view.end; time += step) {
      pen.fillStyle = colour("rule");
      pen.fillRect(xOf(time), 0, 1, height);
      pen.fillStyle = colour("faint");
      pen.fillText(`${(time / divisor).toFixed(digits)} ${name}`, xOf(time) + 4, 0.7 * unit);
    }
  }

  function drawTrack(track, palette, width) {
    pen.fillStyle = palette.ink;
    write(track.label, 0, track.top + 0.8 * unit, left - unit);
    for (const span of track.spans) {
      if (span.end < view.start || span.start > view.end) continue;
      const x = Math.max(xOf(span.start), left), y = track.top + span.row * 1.7 * unit;
      const length = Math.min(xOf(span.end), width) - x;
      pen.fillStyle = palette[COLOURS[span.category]];
      pen.fillRect(x, y, Math.max(length - 0.5, 1), 1.55 * unit);
      pen.fillStyle = palette.card;
      write(span.name, x + 4, y + 0.8 * unit, length - 8);
    }
  }

  function draw() {
    unit = parseFloat(getComputedStyle(canvas).fontSize);
    const width = canvas.clientWidth;
    let height = 1.7 * unit;
    for (const track of tracks) {
      track.top = height;
      height += (1.7 * track.rows + 0.4) * unit;
    }
    left = 10 * unit;
    scale = Math.max(width - left, 1) / (view.end - view.start);
    canvas.style.height = `${height}px`;
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `${0.82 * unit}px ${getComputedStyle(canvas).fontFamily}`;
    pen.textBaseline = "middle";
    drawAxis(height);
    const palette = Object.fromEntries(["ink", "card", ...Object.values(COLOURS)].map(name => [name, colour(name)]));
    for (const track of tracks) drawTrack(track, palette, width);
  }

  function show(start, length) {
    length = Math.min(Math.max(length, 100), whole.end - whole.start);
    start = Math.min(Math.max(start, whole.start), whole.end - length);
    view = {start, end: start + length};
    draw();
  }

  function spanAt({offsetX, offsetY}) {
    const track = tracks.findLast(({top}) => top <= offsetY), row = Math.floor((offsetY - track?.top) / (1.7 * unit));
    return track?.spans.findLast(span => span.row === row && span.start <= timeAt(offsetX + 2) && span.end >= timeAt(offsetX - 2));
  }

  canvas.onwheel = event => {
    event.preventDefault();
    const pivot = timeAt(event.offsetX), factor = Math.exp(event.deltaY / 400);
    show(pivot - (pivot - view.start) * factor, (view.end - view.start) * factor);
  };
  canvas.onpointerdown = () => dragged = false;
  canvas.onpointermove = event => {
    if (event.buttons && event.movementX) {
      dragged = true;
      show(view.start - event.movementX / scale, view.end - view.start);
    }
    const span = spanAt(event);
    tip.hidden = !span;
    if (!span) return;
    tip.textContent = describeSpan(span);
    tip.style.left = `${Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 24)}px`;
    tip.style.top = `${event.clientY + 16}px`;
  };
  canvas.onpointerleave = () => tip.hidden = true;
  canvas.onclick = event => dragged || chooseKernelNamed(spanAt(event)?.name);
  byId("whole").onclick = () => show(whole.start, Infinity);
  addEventListener("resize", draw);
  matchMedia("(prefers-color-scheme: dark)").onchange = draw;

  byId("timeline-note").textContent = [
    "Scroll to zoom, and drag to move.",
    spans.some(span => span.count > 1) ? "Short spans are merged; --trace keeps them all." : "",
    timeline.hidden_tracks ? `The ${plural(timeline.hidden_tracks, "least busy track")} are left out.` : "",
  ].join(" ");
  draw();
  return draw;
}
