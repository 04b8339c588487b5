
function launchChooser(chosen) {
  if (run.launches < 2) return null;
  const names = report.launches.map(
      ({kernel, cycles}, index) =>
          `Launch ${run.sketches[index].number + 1}: ${kernel.slice(0, 80)}, ${counted(cycles, 'cycle')}`);
  return html(
      'div', {class: 'chooser'}, chooser('Launch', names, chosen, showLaunch),
      run.launches > names.length &&
          faint(
              `The page has ${names.length} of the launches: the first few, and ` +
              'the first of each kernel. report.json has them all.'));
}

function showLaunch(index) {
  const launch = report.launches[index], sketch = run.sketches[index];
  const parts = !launch ? [source()] : [
    launchChooser(index),
    figures(launch),
    advice(launch),
    timeline(launch, sketch),
    html('div', {class: 'pair'}, stalls(launch), roofline(launch)),
    bufferMap(launch, sketch),
    source(launch, sketch),
    launch.assumed.length > 0 && note(`The time rests on these unmeasured chip numbers: ${launch.assumed.join(', ')}.`),
  ];
  document.getElementById('launch').replaceChildren(...parts.filter(Boolean));
  document.getElementById('contents')
      .replaceChildren(...[...document.querySelectorAll('section')].map(
          each => html('a', {href: `#${each.id}`}, each.querySelector('h2').textContent)));
}

// A launch that was stopped matters most, and then the longest.
function firstLaunchToShow() {
  const weights = report.launches.map(launch => (launch.completed ? launch.cycles : Infinity));
  return weights.indexOf(Math.max(...weights));
}

fill(document.getElementById('run'), {}, [verdict(), values(), findings()]);
showLaunch(firstLaunchToShow());
offerPerfetto();
