
// The stall breakdown, the roofline and the map of the unified buffer.

const CAUSES = {
  busy: 'work',
  bank_conflict: 'bank conflict',
  drain: 'drain',
  memory_latency: 'memory latency',
  shared_bandwidth: 'shared bandwidth',
  flag: 'flag wait',
  mutex: 'mutex wait',
  barrier: 'barrier',
  other_cores: 'other cores',
  queue_full: 'queue full',
  idle: 'idle',
};
const MOST_MAP_ROWS = 60;

function causeBar(causes, whole) {
  return html(
      'div', {class: 'bar'},
      Object.entries(causes).map(
          ([cause, cycles]) => html('span', {
            style: `width: ${100 * cycles / whole}%; background: var(--${cause}, var(--S))`,
            ...tipOf(CAUSES[cause] ?? cause, `${counted(cycles, 'cycle')}, ${percent(cycles / total(causes))}`),
          })));
}

function causeLegend(breakdowns) {
  const used = Object.keys(CAUSES).filter(cause => breakdowns.some(causes => causes[cause]));
  return html('div', {class: 'legend'}, used.map(cause => html('span', {}, swatch(cause), CAUSES[cause])));
}

function largestCause(causes) {
  const [cause, cycles] = Object.entries(causes).sort((a, b) => b[1] - a[1])[0] ?? [];
  return cause ? `${percent(cycles / total(causes))} ${CAUSES[cause] ?? cause}` : '';
}

function stalls(launch) {
  if (!launch.critical_path || launch.cycles === 0) return null;
  const body = html('div');
  const row = (label, causes) => [label, causeBar(causes, total(causes)), faint(largestCause(causes))];
  const show = choice => {
    const {pipes} = choice === 0 ? launch : launch.cores[choice - 1];
    const path = launch.critical_path.causes;
    body.replaceChildren(
        html(
            'div', {class: 'bars'},
            PIPES.map(
                pipe => row(html('span', {}, html('b', {}, pipe), faint(` ${PIPE_ROLES[pipe]}`)), pipes[pipe].causes)),
            row(html('b', {}, 'Critical path'), path)),
        causeLegend([path, ...PIPES.map(pipe => pipes[pipe].causes)]),
        note(
            `A pipe’s bar is the launch’s ${counted(launch.cycles, 'cycle')}. The critical path is the chain of ` +
            `instructions on core ${launch.followed_core} that sets the time.`));
  };
  show(0);
  const choices = ['Mean of the cores', ...launch.cores.map(({core}) => `Core ${core}`)];
  return section(
      'Stalls', 'Where each pipe’s cycles go', launch.cores.length > 1 && chooser('Core', choices, 0, show), body);
}

// Work is counted in the vector unit's busy cycles, which weigh each operation and type by its real cost.
function roofline(launch) {
  const kibibytes = copiedBytes(launch) / 1024, work = launch.pipes.V.busy_cycles * launch.cores_used;
  if (!launch.roof_cycles || kibibytes === 0) return null;
  const share = `The launch reaches ${percent(launch.roof_cycles / launch.cycles)} of the memory roof.`;
  if (work === 0) return section('Roofline', '', null, html('p', {}, `The kernel only copies. ${share}`));

  const engineCycles = Math.max(
      launch.pipes.MTE2.bytes / run.chip.load_bytes_per_cycle,
      launch.pipes.MTE3.bytes / run.chip.store_bytes_per_cycle);
  const chip = {slope: kibibytes / launch.roof_cycles, top: run.chip.cores};
  const used = {slope: Math.min(chip.slope, kibibytes / engineCycles), top: launch.cores_used};
  const intensity = work / kibibytes, rate = work / launch.cycles;
  const ridges = [chip, used].map(roof => roof.top / roof.slope);

  const [left, right, top, bottom] = [52, 530, 10, 232];
  const axis = (low, high, from, to) => {
    const [first, last] = [Math.floor(Math.log10(low)), Math.ceil(Math.log10(high))];
    const place = value => from + (Math.log10(value) - first) / (last - first) * (to - from);
    return Object.assign(place, {ticks: Array.from({length: last - first + 1}, (_, i) => 10 ** (first + i))});
  };
  const x = axis(Math.min(intensity, ...ridges) / 3, Math.max(intensity, ...ridges) * 3, left, right);
  const y = axis(Math.min(rate / 2, used.top / 5), chip.top * 1.4, bottom, top);
  const roof = ({slope, top: peak}, kind) => {
    const first = Math.max(x.ticks[0], y.ticks[0] / slope);
    return svg(
        'polyline',
        {class: kind, points: `${x(first)},${y(first * slope)} ${x(peak / slope)},${y(peak)} ${right},${y(peak)}`});
  };
  const text = (atX, atY, anchor, words, more = {}) =>
      svg('text', {x: atX, y: atY, 'text-anchor': anchor, ...more}, words);
  const chart = svg(
      'svg', {viewBox: '0 0 548 272', role: 'img', 'aria-label': share},
      x.ticks.map(
          tick =>
              [svg('line', {class: 'grid', x1: x(tick), x2: x(tick), y1: top, y2: bottom}),
               text(x(tick), bottom + 15, 'middle', grouped(tick, 6))]),
      y.ticks.map(
          tick =>
              [svg('line', {class: 'grid', x1: left, x2: right, y1: y(tick), y2: y(tick)}),
               text(left - 6, y(tick) + 4, 'end', grouped(tick, 6))]),
      text((left + right) / 2, 268, 'middle', 'vector cycles for each KiB copied'),
      text(-(top + bottom) / 2, 10, 'middle', 'vector units busy', {transform: 'rotate(-90)'}), roof(used, 'ceiling'),
      roof(chip, 'roof'), text(right - 6, y(chip.top) + 15, 'end', `all ${chip.top} cores`),
      used.top < chip.top * 0.6 && text(right - 6, y(used.top) + 15, 'end', `the ${counted(used.top, 'core')} used`),
      svg('circle', {
        cx: x(intensity),
        cy: y(rate),
        r: 6,
        ...tipOf(
            launch.kernel, `${grouped(intensity, 2)} vector cycles for each KiB`,
            `${grouped(rate, 2)} vector units busy`)
      }),
      text(x(intensity) + 11, y(rate) + 12, 'start', 'this launch', {class: 'point'}));
  return section(
      'Roofline', share, null, chart,
      note(
          'The slope is the bandwidth of HBM and L2 for this traffic.' +
          (used.top < chip.top || used.slope < chip.slope ?
               ' The dashed line is what the cores used and their copy engines allow.' :
               '')));
}

function bufferMap(launch, sketch) {
  const users = sketch.ub.map(user => ({...user, place: sketch.labels[user.label], ranges: rows(user.ranges, 2)}));
  if (users.length === 0) return null;
  let touched = 0, extent = 0;
  for (const [begin, end] of users.flatMap(user => user.ranges).sort((a, b) => a[0] - b[0])) {
    touched += Math.max(end - Math.max(begin, extent), 0);
    extent = Math.max(extent, end);
  }
  const step = 2 ** Math.max(Math.ceil(Math.log2(extent / 8)), 5), steps = Math.ceil(extent / step);
  const across = bytes => `${100 * bytes / (steps * step)}%`;
  const row = ({place, pipe, writes, ranges}) =>
      [html(
           'span', {}, placeLink(place), ' ', html('b', {}, place.call),
           faint(` ${pipe} ${writes ? 'writes' : 'reads'}`)),
       html(
           'div', {class: 'track', style: `--pipe: var(--${pipe})`},
           ranges.map(([begin, end]) => html('span', {
                        class: writes ? 'writes' : 'reads',
                        style: `left: ${across(begin)}; width: ${across(end - begin)}`,
                        ...tipOf(
                            `${place.call} ${writes ? 'writes' : 'reads'} ${size(end - begin)}`,
                            `bytes ${grouped(begin)} to ${grouped(end - 1)}`),
                      }))),
  ];
  const remarks = [
    'A strided access is drawn from its first byte to its last.',
    !sketch.ub_complete && 'The map covers only the core’s first accesses.',
    users.length > MOST_MAP_ROWS && `${counted(users.length - MOST_MAP_ROWS, 'more row')} would not fit.`
  ];
  return section(
      'UB map',
      `Core 0 touches ${size(touched)} of the unified buffer’s ${size(run.chip.ub_bytes)} ` +
          `(${percent(touched / run.chip.ub_bytes)})`,
      null,
      html(
          'div', {class: 'map'}, faint('offset'),
          html(
              'div', {class: 'ticks'},
              Array.from(
                  {length: steps}, (_, i) => html('span', {style: `left: ${across(i * step)}`}, size(i * step)))),
          users.slice(0, MOST_MAP_ROWS).map(row)),
      note(remarks.filter(Boolean).join(' ')));
}
