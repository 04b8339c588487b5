
// The verdict, the values, the findings, and a launch's headline figures and advice.

const MOST_FINDINGS = 100;

function verdict() {
  const kernels = [...new Set(report.launches.map(launch => launch.kernel))];
  const title = kernels.length > 2 ? `${kernels[0]} and others` : kernels.join(' and ') || 'No launch';
  const status = run.passed ? 'passed' : 'failed';
  document.title = `${title} on ${report.chip}: ${status}`;
  const reasons = run.verdict.slice(`PASSED on ${report.chip}: `.length);
  const launches = `; ${grouped(run.launches)} launches take ${counted(run.cycles, 'cycle')}, ` +
      `${microseconds(run.task_us)} with their overhead`;
  return html(
      'header', {}, html('h1', {}, title, faint(` on ${report.chip}`)),
      html('span', {id: 'status', class: `badge ${status}`}, status),
      html('p', {}, reasons.charAt(0).toUpperCase(), reasons.slice(1), run.launches > 1 && launches, '.'));
}

function outcome(status, name, text) {
  return html(
      'article', {class: status}, html('p', {}, html('span', {class: 'badge'}, status), html('b', {}, name), text));
}

function valueOutcome({name, status, elements, mismatches, first_mismatch: first}) {
  const found = mismatches ? ` differs in ${grouped(mismatches)} of ` : ' matches in ';
  const example = first ? ` The first, at index ${first.index}, is ${first.actual} but should be ${first.expected}` +
          `${first.ulps ? ` (${counted(first.ulps, 'ULP')} apart)` : ''}.` :
                          '';
  return outcome(status, name, `${found}${counted(elements, 'element')}.${example}`);
}

function cycleOutcome({status, cycles, expected_cycles: expected, tolerance, detail}) {
  return outcome(
      status, counted(cycles, 'cycle'),
      `, against the expected ${grouped(expected)} within ${percent(tolerance)}${detail ? `; ${detail}` : ''}.`);
}

// When all is well, the verdict has said so.
function values() {
  if (![...report.values, report.expect].some(check => check?.status === 'failed')) return null;
  return section('Values', '', null, report.values.map(valueOutcome), report.expect && cycleOutcome(report.expect));
}

function excerpt(site, severity) {
  const text = sources.get(site.file) ?? {};
  const lines = [-2, -1, 0, 1, 2].map(offset => site.line + offset).filter(line => line in text);
  const where = ` ${site.call || 'here'} on ${site.pipe} of core ${site.core}` +
      (site.block === site.core ? '' : `, in block ${site.block}`);
  return html(
      'div', {class: 'listing'}, html('div', {class: 'caption'}, placeLink(site), faint(where)),
      html(
          'table', {},
          lines.map(
              line => html(
                  'tr', {class: line === site.line ? severity : 'quiet'}, html('td', {}, line),
                  html('td', {class: 'text'}, text[line])))));
}

const remedy = (label, text) => text && html('p', {class: 'remedy'}, html('b', {}, label), text);

function finding({kind, severity, message, repair, count, sites}) {
  return html(
      'article', {class: severity},
      html(
          'p', {}, html('span', {class: 'badge'}, `${severity}: ${kind.replace('_', ' ')}`), message,
          count > 1 && faint(` (${grouped(count)} times)`)),
      html('div', {class: 'sides'}, sites.filter(site => site.file).map(site => excerpt(site, severity))),
      remedy('Repair', repair));
}

function findings() {
  const all = [...report.findings].sort((a, b) => a.severity.localeCompare(b.severity));
  if (all.length === 0) return null;
  return section(
      'Findings', report.suppressed.length ? `${report.suppressed.length} more suppressed` : '', null,
      all.slice(0, MOST_FINDINGS).map(finding),
      all.length > MOST_FINDINGS && note(`report.json has ${all.length - MOST_FINDINGS} more.`));
}

const bytesOf = (launch, pipe) => launch.pipes[pipe].bytes * launch.cores_used;
const copiedBytes = launch => bytesOf(launch, 'MTE2') + bytesOf(launch, 'MTE3');

function figures(launch) {
  const figure = (label, value, detail) => html('div', {}, label, html('b', {}, value), detail);
  const us = launch.cycles / report.clock_mhz;
  const onCpus = launch.processor === 'ai_cpu';
  return html(
      'div', {class: 'figures'}, figure('Cycles', grouped(launch.cycles), `at ${grouped(report.clock_mhz)} MHz`),
      figure('Time', microseconds(us), `${microseconds(launch.task_us)} with the launch`),
      onCpus ? figure('AI CPUs', launch.cores_used, counted(launch.blocks, 'block')) :
               figure('Cores', `${launch.cores_used} of ${run.chip.cores}`, counted(launch.blocks, 'block')),
      !onCpus && us > 0 &&
          figure('Traffic', `${grouped(copiedBytes(launch) / us / 1000)} GB/s`, `${size(copiedBytes(launch))} copied`),
      launch.completed ? figure('Bound by', launch.bound, launch.bound_reason) :
                         figure('Launch', 'Stopped', 'the figures cover only what ran'));
}

function advice(launch) {
  if (!launch.advice?.length && !launch.at_roof) return null;
  const item = each => html(
      'article', {class: 'advice'},
      html(
          'div', {class: 'gain'},
          html('b', {}, each.basis === 'bound' ? 'up to ' : '', percent(each.gain_cycles / launch.cycles)),
          counted(each.gain_cycles, 'cycle'), html('br'), each.basis === 'bound' ? 'a bound' : each.basis),
      html('div', {}, html('p', {}, placeLink(each), ' ', each.message), remedy('Change', each.change)));
  return section(
      'Advice', launch.advice.length ? 'The time that each change saves; the gains do not add up' : '', null,
      launch.at_roof &&
          html('article', {}, 'The kernel is at the memory roof: only moving fewer bytes can gain more than 10%.'),
      launch.advice.map(item));
}
