// A kernel's source, with each line coloured by its share of one counter.
const CONTEXT_LINES = 3;
const splitSources = new Map(Object.entries(sources).map(([path, text]) => [path, text?.trimEnd().split("\n") ?? []]));

function sourceRow(number, text, line, counter, most) {
  const value = line?.counters[counter];
  return html("div", {class: "line", style: `--heat: ${value / most || 0}`}, html("span", {class: "number"}, number),
              html("span", {class: "value"}, value ? brief(value) : ""), html("span", {class: "text"}, text ?? ""));
}

// The numbers of the lines that have counts, and of those near them.
function numbersToShow(lines, length) {
  const numbers = new Set();
  for (const {line} of lines) {
    for (let near = Math.max(line - CONTEXT_LINES, 1); near <= Math.min(line + CONTEXT_LINES, length); near++) numbers.add(near);
    numbers.add(line);
  }
  return [...numbers].sort((a, b) => a - b);
}

function showSource(kernel, counter, chosen, chooseLine) {
  const most = greatest(kernel.lines, line => line.counters[counter])?.counters[counter], view = byId("source"), rows = [];
  let chosenRow;
  for (const path of new Set(kernel.lines.map(line => line.file))) {
    const lines = kernel.lines.filter(line => line.file === path), text = splitSources.get(path) ?? [];
    rows.push(html("div", {class: "file", title: path}, (baseName(path) || "unknown") + (text.length ? "" : " (the source was not found)")));
    numbersToShow(lines, text.length).forEach((number, i, numbers) => {
      const line = lines.find(each => each.line === number), row = sourceRow(number, text[number - 1], line, counter, most);
      if (i && number > numbers[i - 1] + 1) rows.push(html("div", {class: "gap"}, "⋮"));
      rows.push(line ? choosable(row, () => chooseLine(line)) : row);
      if (line && line === chosen) chosenRow = row;
    });
  }
  const scrolled = view.scrollTop;
  view.replaceChildren(...rows);
  markChosen(view, chosenRow);
  const top = chosenRow?.offsetTop ?? 0, visible = top >= scrolled && top < scrolled + view.clientHeight;
  view.scrollTop = visible ? scrolled : top - view.clientHeight / 2;
  byId("meaning").textContent = `${brief(kernel.counters[counter] ?? 0)} ${meanings[counter]}`;
}
