
// The timeline: one core's pipes in detail, above all cores in brief.

const GUTTER = 96, AXIS_HEIGHT = 24, LANE_HEIGHT = 20, MOST_SUB_LANES = 4, NARROWEST_VIEW = 20;

// A span has `busy` cycles between `start` and `end`, and says what it is with `describe`.
function spansOf(text, width, complete) {
  let start = 0;
  return rows(text, width).map(([step, cycles, ...rest]) => {
    start += step;
    return {start, end: start + cycles, busy: cycles, level: 0, ...complete(...rest)};
  });
}

function laneOf(sketch, core, pipe) {
  const [workText, stretchText] = sketch.lanes[core * PIPE_NAMES.length + PIPE_NAMES.indexOf(pipe)];
  const work = spansOf(workText, 4, (bytes, index) => {
    const place = sketch.labels[index];
    return {pipe, place, bytes, name: place.call || place.name, detail: place.name};
  });
  const free = [];
  for (const span of work) {
    const level = free.findIndex(end => end <= span.start);
    span.level = level >= 0 ? level : Math.min(free.length, MOST_SUB_LANES - 1);
    free[span.level] = span.end;
  }
  const stretches = spansOf(stretchText, 4, (busy, count) => ({pipe, busy, count}));
  // Where a run was cut into stretches means nothing, so the usual gap between two instructions must not show there.
  stretches.forEach((stretch, index) => {
    const next = stretches[index + 1]?.start;
    if (next - stretch.end < (stretch.end - stretch.start) / 4) stretch.end = next;
  });
  return {spans: work.concat(stretches), levels: Math.max(free.length, 1), merged: stretches.length > 0};
}

function pathOf(launch, sketch) {
  return spansOf(sketch.path, 4, (pipe, index) => {
    const place = launch.lines[index];
    return {pipe: PIPE_NAMES[pipe], place, name: pipe === 0 ? 'scalar' : place.call || place.instruction};
  });
}

function describeSpan({start, end, busy, pipe, name, detail, count, bytes, place}) {
  return [
    count ? `${counted(count, 'instruction')} on ${pipe}` : `${name} on ${pipe}`,
    `cycles ${grouped(start)} to ${grouped(end)}: ${count ? `busy for ${grouped(busy)}` : grouped(busy)}`,
    [detail !== name && detail, bytes && size(bytes)].filter(Boolean).join(', '), place && shortPlace(place)
  ];
}

class Timeline {
  constructor(launch, sketch) {
    this.cycles = Math.max(launch.cycles, 1);
    this.unit = launch.processor === 'ai_cpu' ? 'CPU' : 'Core';
    this.pipes = launch.processor === 'ai_cpu' ? ['S'] : PIPES;
    this.cores = Array.from(
        {length: sketch.lanes.length / PIPE_NAMES.length},
        (_, core) => Object.fromEntries(this.pipes.map(pipe => [pipe, laneOf(sketch, core, pipe)])));
    this.path = pathOf(launch, sketch);
    this.pathCore = launch.followed_core;
    this.core = launch.followed_core ?? 0;
    [this.from, this.span] = [0, this.cycles];
    this.select =
        chooser('Core', this.cores.map((_, core) => `${this.unit} ${core}`), this.core, core => this.choose(core));
    this.canvas = html('canvas', {
      tabindex: 0,
      role: 'img',
      'aria-label': 'What each pipe does over time',
      wheel: event => this.wheel(event),
      keydown: event => this.key(event),
      pointermove: event => this.move(event),
      pointerdown: event => this.press(event),
      pointerup: event => this.release(event),
      pointerleave: event => showTip(event),
    });
    new ResizeObserver(() => requestAnimationFrame(() => this.draw())).observe(this.canvas);
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => this.draw());
  }

  get scale() { return (this.canvas.clientWidth - GUTTER) / this.span; }
  x(cycle) { return GUTTER + (cycle - this.from) * this.scale; }
  cycleAt(x) { return this.from + (x - GUTTER) / this.scale; }

  show(from, span) {
    this.span = span;
    this.from = clamp(from, 0, this.cycles - span);
    this.draw();
  }
  zoom(factor, centre = this.from + this.span / 2) {
    const span = clamp(this.span / factor, Math.min(NARROWEST_VIEW, this.cycles), this.cycles);
    this.show(centre - (centre - this.from) * span / this.span, span);
  }
  pan(pixels) { this.show(this.from + pixels / this.scale, this.span); }
  choose(core) {
    this.select.selectedIndex = this.core = core;
    this.draw();
  }

  // A plain turn of the wheel still scrolls the page.
  wheel(event) {
    if (event.ctrlKey || event.metaKey)
      this.zoom(Math.exp(-clamp(event.deltaY, -40, 40) / 100), this.cycleAt(event.offsetX));
    else if (Math.abs(event.deltaX) > Math.abs(event.deltaY))
      this.pan(event.deltaX);
    else
      return;
    event.preventDefault();
  }
  key({key}) {
    if (['+', '=', 'w'].includes(key)) this.zoom(1.5);
    if (['-', 's'].includes(key)) this.zoom(1 / 1.5);
    if (['ArrowLeft', 'a'].includes(key)) this.pan(-100);
    if (['ArrowRight', 'd'].includes(key)) this.pan(100);
  }
  press(event) {
    this.drag = {first: event.clientX, last: event.clientX};
    this.canvas.setPointerCapture(event.pointerId);
  }
  move(event) {
    if (this.drag) {
      this.pan(this.drag.last - event.clientX);
      this.drag.last = event.clientX;
      return showTip(event);
    }
    const {row, span} = this.hit(event);
    const lines = span ? describeSpan(span) : [];
    if (row?.core !== undefined) lines.push(`${this.unit} ${row.core}: click to see it above`);
    showTip(event, lines.length > 0 && lines);
  }
  release(event) {
    const isClick = this.drag && Math.abs(event.clientX - this.drag.first) < 3;
    this.drag = null;
    if (!isClick) return;
    const {row, span} = this.hit(event);
    if (row?.core !== undefined)
      this.choose(row.core);
    else if (span?.place?.line)
      location.hash = lineId(span.place);
  }
  hit({offsetX: x, offsetY: y}) {
    const row = this.rows().find(each => each.top <= y && y < each.top + each.height);
    if (!row || x < GUTTER) return {row};
    const level = Math.floor((y - row.top) / row.height * row.levels);
    const [early, late] = [this.cycleAt(x - 1), this.cycleAt(x + 1)];
    const isThere = span =>
        span.start <= late && early <= span.end && (row.levels === 1 || span.count || span.level === level);
    return {row, span: row.spans.find(isThere)};
  }

  rows() {
    const all = [];
    let top = AXIS_HEIGHT;
    const add = (row, gap) => {
      all.push({top, levels: 1, ...row});
      top += row.height + gap;
    };
    if (this.path.length > 0 && this.core === this.pathCore)
      add({label: 'Critical path', spans: this.path, height: LANE_HEIGHT}, 12);
    for (const [pipe, {spans, levels}] of Object.entries(this.cores[this.core] ?? {})) {
      add({label: pipe, role: PIPE_ROLES[pipe], spans, levels, height: levels * (levels > 2 ? 15 : LANE_HEIGHT)}, 4);
    }
    if (this.cores.length < 2) return all;
    top += 8;
    add({label: `All ${this.cores.length} ${this.unit === 'CPU' ? 'CPUs' : 'cores'}`, height: LANE_HEIGHT, spans: []},
        0);
    const height = clamp(Math.round(80 / this.cores.length), 1, 6), gap = height > 3 ? 1 : 0;
    for (const pipe of this.pipes.slice(0, 3)) {
      this.cores.forEach(
          (lanes, core) => add({label: core === 0 && pipe, core, spans: lanes[pipe].spans, height}, gap));
      top += 5;
    }
    return all;
  }

  draw() {
    const width = this.canvas.clientWidth, all = this.rows();
    if (width <= GUTTER) return;
    const height = all.length > 0 ? all.at(-1).top + all.at(-1).height + 6 : AXIS_HEIGHT;
    Object.assign(this.canvas, {width: width * devicePixelRatio, height: height * devicePixelRatio});
    this.canvas.style.height = `${height}px`;
    const style = getComputedStyle(this.canvas), pen = this.canvas.getContext('2d');
    const colours = Object.fromEntries([...PIPES, 'line', 'faint', 'text', 'well', 'card', 'accent'].map(
        name => [name, style.getPropertyValue(`--${name}`)]));
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, {font: `11px ${style.fontFamily}`, textBaseline: 'middle'});
    this.drawAxis(pen, colours, height);
    for (const row of all) {
      this.drawLabel(pen, colours, row);
      this.drawSpans(pen, colours, row, width);
    }
  }

  drawAxis(pen, colours, height) {
    const least = Math.max(110 / this.scale, 1), power = 10 ** Math.floor(Math.log10(least));
    const step = power * [1, 2, 5, 10].find(factor => factor * power >= least);
    for (let cycle = Math.ceil(this.from / step) * step; cycle <= this.from + this.span; cycle += step) {
      const x = Math.round(this.x(cycle)), text = grouped(cycle);
      pen.fillStyle = colours.line;
      pen.fillRect(x, 4, 1, height);
      pen.fillStyle = colours.faint;
      if (x + 5 + pen.measureText(text).width < this.canvas.clientWidth) pen.fillText(text, x + 5, 10);
    }
    pen.fillText('cycles', 0, 10);
  }

  drawLabel(pen, colours, {label, role, core, top, height}) {
    if (core === this.core) {
      pen.fillStyle = colours.accent;
      pen.fillRect(GUTTER - 10, top - (height < 3 ? 1 : 0), 6, Math.max(height, 3));
    }
    if (!label) return;
    const middle = top + (core === undefined ? height / 2 : 6);
    pen.fillStyle = core === undefined ? colours.text : colours.faint;
    pen.fillText(label, 0, middle);
    pen.fillStyle = colours.faint;
    if (role && this.unit === 'Core') pen.fillText(role, 38, middle);
  }

  // Spans narrower than a pixel are added up, and the pixel is as strong as they are busy.
  drawSpans(pen, colours, {spans, top, height, levels}, width) {
    const scale = this.scale, isDetailed = height >= LANE_HEIGHT;
    const paint = (pipe, strength, ...box) => {
      Object.assign(pen, {fillStyle: colours[pipe], globalAlpha: clamp(strength, 0.12, 1)});
      pen.fillRect(...box);
      pen.globalAlpha = 1;
    };
    let pixel = null;
    const flush = () => pixel && paint(pixel.pipe, pixel.busy * scale, pixel.x, top, 1, height - (isDetailed ? 1 : 0));
    for (const span of spans) {
      const [start, end] = [span.start, span.end].map(cycle => GUTTER + (cycle - this.from) * scale);
      const left = Math.max(start, GUTTER), right = Math.min(end, width);
      if (right < left) continue;
      if (end - start < 1) {
        if (pixel?.x !== Math.floor(left)) {
          flush();
          pixel = {x: Math.floor(left), pipe: span.pipe, busy: 0};
        }
        pixel.busy += span.busy;
      } else if (span.count || !isDetailed) {
        const x = Math.round(left);
        paint(
            span.pipe, span.busy / (span.end - span.start), x, top, Math.max(Math.round(right) - x, 1),
            height - (isDetailed ? 1 : 0));
      } else {
        const thickness = height / levels, y = top + span.level * thickness;
        paint(span.pipe, 1, left, y, right - left - (right - left > 3 ? 1 : 0), thickness - 1);
        pen.fillStyle = colours.card;
        if (right - left > 24 && pen.measureText(span.name).width + 10 < right - left)
          pen.fillText(span.name, left + 5, y + thickness / 2);
      }
    }
    flush();
  }
}

function timeline(launch, sketch) {
  if (sketch.lanes.length === 0) return null;
  const view = new Timeline(launch, sketch);
  const button = (text, label, click) => html('button', {class: 'button', 'aria-label': label, click}, text);
  const merged = view.cores.some(lanes => Object.values(lanes).some(lane => lane.merged));
  const pathEnd = view.path.at(-1)?.end ?? launch.cycles;
  const remarks = [
    merged &&
        'Each pipe’s first instructions are drawn one by one, and later ones in stretches shaded by how busy they are.',
    pathEnd < launch.critical_path?.cycles || launch.critical_path?.complete === false ?
        `The critical path is drawn up to cycle ${grouped(pathEnd)}.` :
        '',
    report.trace && run.trace.selection && `The trace file has only ${run.trace.selection}.`,
    report.trace?.cut_at_cycle !== undefined &&
        `The trace file reached its size limit near cycle ${grouped(report.trace.cut_at_cycle)}.`,
  ].filter(Boolean);
  return section(
      'Timeline', 'Ctrl and the wheel zoom, dragging pans, and a click goes to the source',
      [
        view.cores.length > 1 && view.select, button('−', 'Zoom out', () => view.zoom(1 / 2)),
        button('+', 'Zoom in', () => view.zoom(2)), button('Fit', 'Fit', () => view.show(0, view.cycles))
      ],
      view.canvas, remarks.length > 0 && note(remarks.join(' ')));
}
