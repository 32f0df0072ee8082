// The roofline of the chosen GPU, on logarithmic axes, with each kernel at its arithmetic intensity.
function showRoofline(chosen, choose) {
  const WIDTH = 760, HEIGHT = 380, LEFT = 64, BOTTOM = HEIGHT - 48, TOP = 14, RIGHT = WIDTH - 20;
  const {title, bandwidth, fp32_peak: single, fp64_peak: double} = profile.gpu;
  const across = [-2, 4], up = [Math.floor(Math.log10(bandwidth)) + across[0], Math.log10(single) + 0.6];
  const clamped = intensity => Math.min(Math.max(intensity, 10 ** across[0]), 10 ** across[1]);
  const xOf = intensity => LEFT + (RIGHT - LEFT) * (Math.log10(intensity) - across[0]) / (across[1] - across[0]);
  const yOf = rate => BOTTOM - (BOTTOM - TOP) * (Math.log10(rate) - up[0]) / (up[1] - up[0]);
  const pointAt = (intensity, peak) => [xOf(clamped(intensity)), yOf(Math.min(clamped(intensity) * bandwidth, peak))];
  const shapes = [svg("text", {x: (LEFT + RIGHT) / 2, y: HEIGHT - 8}, "floating-point operations for each byte of global memory"),
                  svg("text", {transform: `translate(10 ${(TOP + BOTTOM) / 2}) rotate(-90)`}, "TFLOP/s")];
  for (let power = across[0]; power <= across[1]; power++) {
    const x = xOf(10 ** power);
    shapes.push(svg("line", {x1: x, x2: x, y1: TOP, y2: BOTTOM, class: "grid"}), svg("text", {x, y: BOTTOM + 14}, threeDigits(10 ** power)));
  }
  for (let power = up[0]; power <= up[1]; power++) {
    const y = yOf(10 ** power);
    shapes.push(svg("line", {x1: LEFT, x2: RIGHT, y1: y, y2: y, class: "grid"}), svg("text", {x: LEFT - 6, y, class: "right"}, threeDigits(10 ** (power - 12))));
  }
  for (const [peak, name, style, shift] of [[double, "FP64", "roof second", 13], [single, "FP32", "roof", -13]])
    shapes.push(svg("polyline", {class: style, points: [0, peak / bandwidth, Infinity].map(intensity => pointAt(intensity, peak)).join(" ")}),
                svg("text", {x: RIGHT - 4, y: yOf(peak) + shift, class: "right"}, `${name}: ${threeDigits(peak / 1e12)} TFLOP/s`));
  shapes.push(svg("text", {x: LEFT + 10, y: TOP + 12, class: "left"}, `${title}: ${threeDigits(bandwidth / 1e12)} TB/s`));

  for (const kernel of [...profile.kernels.filter(other => other !== chosen), chosen]) {
    const {fp16_operations: fp16 = 0, fp32_operations: fp32 = 0, fp64_operations: fp64 = 0} = kernel.counters;
    const intensity = kernel.ratios.arithmetic_intensity ?? (fp16 + fp32 + fp64 ? Infinity : 0);
    const [x, y] = pointAt(intensity, fp64 > fp16 + fp32 ? double : single), isChosen = kernel === chosen;
    const label = `${shortName(kernel.name).slice(0, 40)}: ${intensity ? threeDigits(intensity) : "no floating point"}`;
    shapes.push(choosable(svg("circle", {cx: x, cy: y, r: isChosen ? 9 : 6, class: isChosen ? "chosen" : ""}, svg("title", {}, label)), () => choose(kernel)));
    if (isChosen) shapes.push(svg("text", x < WIDTH / 2 ? {x: x + 16, y: y + 8, class: "chosen left"} : {x, y: y + 54, class: "chosen right"}, label));
  }
  byId("roofline").replaceChildren(svg("svg", {viewBox: `0 0 ${WIDTH} ${HEIGHT}`}, ...shapes));
}
