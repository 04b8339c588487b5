
// The source, with each line's figures, findings and advice.

function addCauses(into, causes) {
  for (const [cause, cycles] of Object.entries(causes)) into[cause] = (into[cause] ?? 0) + cycles;
}

// By file, and then by line.
function annotationsOf(launch, sketch) {
  const files = new Map();
  const at = ({file, line}) => {
    if (!files.has(file)) files.set(file, {});
    return files.get(file)[line] ??= {parts: [], causes: {}, critical: {}, remarks: []};
  };
  for (const part of launch?.lines ?? []) {
    at(part).parts.push(part);
    [part.causes, part.dispatch].forEach(causes => addCauses(at(part).causes, causes));
    addCauses(at(part).critical, part.critical);
  }
  for (const {severity, kind, sites} of report.findings) {
    for (const site of sites)
      at(site).remarks.push(
          {tone: severity, text: `${severity}: ${kind.replace('_', ' ')} (${site.call || site.pipe})`});
  }
  for (const each of launch?.advice ?? []) at(each).remarks.push({tone: 'passed', text: `advice: ${each.change}`});
  sketch?.labels.forEach(at);
  files.delete('');
  return files;
}

function describePart({instruction, pipe, count, cycles, waits_for: waitsFor}) {
  return `${grouped(count)} × ${instruction}${waitsFor ? ` (${waitsFor})` : ''} on ${pipe}: ${
      counted(cycles, 'cycle')}`;
}

function figureCells({parts, causes, critical}, launch, longest) {
  if (parts.length === 0) return Array.from({length: 4}, () => html('td'));
  const pipes = PIPES.filter(pipe => parts.some(part => part.pipe === pipe));
  const share = total(critical) / launch.critical_path.cycles;
  return [
    html('td', tipOf('Instructions', ...parts.map(describePart)), pipes.join(' ')),
    html('td', {}, grouped(total(causes))), html('td', {}, share > 0 && percent(share)),
    html('td', {}, causeBar(critical, longest))
  ];
}

function listing(file, annotations, launch, longest) {
  const text = sources.get(file) ?? {};
  const lines = Object.keys({...text, ...annotations}).map(Number).filter(line => line > 0);
  const hasFigures = Boolean(launch?.lines);
  const row = (line, index) => {
    const annotation = annotations[line] ?? {parts: [], remarks: []};
    const tone =
        annotation.remarks.find(remark => remark.tone !== 'passed')?.tone ?? (line in annotations ? '' : 'quiet');
    const calls = [...new Set(annotation.parts.map(part => part.call))].join(', ');
    return [
      index > 0 && line > lines[index - 1] + 1 &&
          html('tr', {class: 'gap'}, html('td', {class: 'text', colspan: 6}, '⋯')),
      html(
          'tr', {id: lineId({file, line}), class: tone}, hasFigures && figureCells(annotation, launch, longest),
          html('td', {}, line),
          html(
              'td', {class: 'text'}, text[line] ?? calls,
              annotation.remarks.map(remark => html('span', {class: `remark ${remark.tone}`}, '▲ ', remark.text))))
    ];
  };
  const isMissing = Object.keys(text).length === 0;
  return html(
      'div', {class: 'listing'},
      html('div', {class: 'caption'}, html('code', {}, file), isMissing && faint(' could not be read')),
      html(
          'table', {},
          hasFigures &&
              html(
                  'tr', {}, html('th', {}, 'Pipes'), html('th', {}, 'Cycles'),
                  html('th', {class: 'text', colspan: 2}, 'Share of the critical path'), html('th', {}, 'Line'),
                  html('th', {class: 'text'})),
          lines.map(row)));
}

function source(launch, sketch) {
  const files = [...annotationsOf(launch, sketch)];
  if (files.length === 0) return null;
  const critical = files.flatMap(([, lines]) => Object.values(lines).map(line => line.critical));
  const longest = Math.max(1, ...critical.map(total));
  return section(
      'Source', launch?.lines ? `On core ${launch.followed_core}; a line’s cycles include its waits` : '', null,
      files.map(([file, lines]) => listing(file, lines, launch, longest)), launch?.lines && causeLegend(critical));
}
