// The data, and helpers for all parts of the page. Text enters the page only as text nodes.
"use strict";

const byId = id => document.getElementById(id);
const {profile, timeline, sources, meanings} = JSON.parse(byId("data").textContent);
const WARP_SIZE = 32;

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// Makes a node answer to the mouse and to the keyboard.
function choosable(node, choose) {
  node.tabIndex = 0;
  node.onclick = choose;
  node.onkeydown = event => event.key === "Enter" && choose();
  return node;
}

function markChosen(container, node) {
  for (const other of container.querySelectorAll(".chosen")) other.classList.remove("chosen");
  node?.classList.add("chosen");
}

const threeDigits = number => String(Number(number.toPrecision(3)));
const compact = new Intl.NumberFormat("en", {notation: "compact", maximumSignificantDigits: 3});
const brief = number => number < 1e5 ? number.toLocaleString("en") : compact.format(number);
const percent = share => `${Math.round(100 * share)}%`;
const plural = (count, one, many = `${one}s`) => `${brief(count)} ${count === 1 ? one : many}`;
const spaced = name => name.replaceAll("_", " ");
const baseName = path => path.split("/").pop();
const shortName = name => name.length > 40 ? name.replace(/^[^<]*::/, "") : name;
const greatest = (items, measure) =>
  items.reduce((best, item) => measure(item) > measure(best) ? item : best, items[0]);

function duration(seconds) {
  const [scale, unit] = [[1, "s"], [1e3, "ms"], [1e6, "µs"]].find(([scale]) => seconds * scale >= 1) ?? [1e9, "ns"];
  return `${threeDigits(seconds * scale)} ${unit}`;
}
