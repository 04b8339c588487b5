
// Hands the trace to Perfetto's page, which answers PING with PONG once it is ready.

const PING_MILLISECONDS = 100, MOST_PINGS = 300;

function offerPerfetto() {
  const [button, picker, status, data] =
      ['perfetto', 'trace-file', 'perfetto-status', 'trace-data'].map(id => document.getElementById(id));
  const embedded = JSON.parse(data.textContent);
  const readTrace = async () =>
      (embedded ? Uint8Array.from(atob(embedded), byte => byte.charCodeAt(0)).buffer : picker.files[0].arrayBuffer());

  const handOver = () => {
    const viewer = window.open(button.href), {origin} = new URL(button.href);
    status.textContent = viewer ? '' : 'The browser blocked the window: click again';
    if (!viewer) return;
    let pings = 0;
    const stop = () => {
      clearInterval(timer);
      removeEventListener('message', answer);
    };
    // A ping tells nothing, and until the page has loaded the window has another origin.
    const timer = setInterval(() => {
      if (!viewer.closed && ++pings <= MOST_PINGS) return viewer.postMessage('PING', '*');
      if (!viewer.closed) status.textContent = `Perfetto did not answer: open ${run.trace.file} there yourself`;
      stop();
    }, PING_MILLISECONDS);
    const answer = async event => {
      if (event.source !== viewer || event.origin !== origin || event.data !== 'PONG') return;
      stop();
      viewer.postMessage(
          {perfetto: {buffer: await readTrace(), title: document.title, fileName: run.trace.file}}, origin);
    };
    addEventListener('message', answer);
  };

  button.hidden = !report.trace;
  button.addEventListener('click', event => {
    event.preventDefault();
    if (embedded || picker.files.length > 0) return handOver();
    status.textContent = `Choose ${run.trace.file}, which is beside this page`;
    picker.click();
  });
  picker.addEventListener('change', () => picker.files.length > 0 && handOver());
}
