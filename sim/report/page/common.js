'use strict';

const [report, run] = ['report-data', 'run-data'].map(id => JSON.parse(document.getElementById(id).textContent));

// The order of the simulator's numbers, and the order that people read.
const PIPE_NAMES = ['S', 'V', 'MTE2', 'MTE3'];
const PIPE_ROLES = {
  MTE2: 'load',
  V: 'compute',
  MTE3: 'store',
  S: 'scalar'
};
const PIPES = Object.keys(PIPE_ROLES);

// Every element is made here, and strings become text nodes, so nothing that a user wrote is ever parsed as markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function')
      node.addEventListener(name, value);
    else
      node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter(child => child || child === 0));
  return node;
}
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
    fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

const faint = text => html('span', {class: 'faint'}, text);
const note = text => html('p', {class: 'note'}, text);
const swatch = colour => html('span', {class: 'swatch', style: `background: var(--${colour})`});

function section(title, subtitle, controls, ...body) {
  return html(
      'section', {id: title.toLowerCase().replaceAll(' ', '-')},
      html('div', {class: 'heading'}, html('h2', {}, title), faint(subtitle), controls), body);
}

function chooser(label, names, chosen, change) {
  const select = html(
      'select', {'aria-label': label, change: () => change(select.selectedIndex)},
      names.map(name => html('option', {}, name)));
  select.selectedIndex = chosen;
  return select;
}

const sum = numbers => numbers.reduce((a, b) => a + b, 0);
const total = causes => sum(Object.values(causes));
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const grouped = (number, digits = 0) => number.toLocaleString('en-US', {maximumFractionDigits: digits});
const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? '' : 's'}`;
const percent = share => `${grouped(100 * share, share < 0.1 ? 1 : 0)}%`;
const microseconds = us => `${grouped(us, 2)} µs`;
const shortPlace = ({file, line}) => (file ? `${file.split('/').pop()}:${line}` : '');

function size(bytes) {
  const power = clamp(Math.floor(Math.log2(bytes) / 10), 0, 3);
  return `${grouped(bytes / 1024 ** power, 2)} ${['B', 'KiB', 'MiB', 'GiB'][power]}`;
}

// Rows of `width` numbers, from a text of them.
function rows(text, width) {
  const numbers = text ? text.split(' ').map(Number) : [];
  return Array.from({length: numbers.length / width}, (_, row) => numbers.slice(row * width, (row + 1) * width));
}

function showTip(event, lines) {
  const tip = document.getElementById('tip');
  tip.hidden = !lines;
  if (!lines) return;
  tip.textContent = lines.filter(Boolean).join('\n');
  tip.style.left = `${Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 24)}px`;
  tip.style.top = `${Math.min(event.clientY + 14, innerHeight - tip.offsetHeight - 8)}px`;
}
const tipOf = (...lines) => ({pointermove: event => showTip(event, lines), pointerleave: event => showTip(event)});

const sources = new Map(Object.entries(run.sources));
const lineId = ({file, line}) => `line-${[...sources.keys()].indexOf(file)}-${line}`;
const placeLink = place =>
    place.line > 0 && html('a', {class: 'place', href: `#${lineId(place)}`, title: place.file}, shortPlace(place));
