// Runs in the page. Each probe resolves with milliseconds since the navigation began.

const until = async (test) => {
  while (!test()) await new Promise((resolve) => setTimeout(resolve, 10));
};
const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
const panel = () => window.jupyterapp?.shell.currentWidget;
const run = (index) => {
  panel().content.activeCellIndex = index;
  return window.jupyterapp.commands.execute('notebook:run-cell');
};
const outputs = (index) => panel().content.model.cells.get(index).toJSON().outputs;

window.probes = {
  async bare() {
    await until(() => document.body?.textContent === '42');
    return { done: performance.now() };
  },

  async readable() {
    const paint = () => performance.getEntriesByName('first-contentful-paint')[0];
    await until(() => paint() && document.readyState === 'complete');
    const [navigation] = performance.getEntriesByType('navigation');
    return { done: Math.max(paint().startTime, navigation.domInteractive) };
  },

  // Runs the code cells in order, as soon as the notebook lets it, until one shows `selector`.
  async notebook(selector) {
    await until(() => panel()?.context?.isReady && panel().isVisible);
    const shown = performance.now();
    await panel().sessionContext.ready;
    await panel().sessionContext.session.kernel.info;
    const python = performance.now();
    for (const [index, cell] of panel().content.widgets.entries()) {
      if (cell.model.type !== 'code') continue;
      if (cell.model.getMetadata('tags')?.includes('interactive')) continue;
      await run(index);
      const failed = outputs(index).find((output) => output.output_type === 'error');
      if (failed && selector.mayFail) return { done: performance.now() };
      if (failed) throw new Error(`Cell ${index} failed: ${failed.evalue}`);
      if (!JSON.stringify(outputs(index)).includes(selector.data)) continue;
      await until(() => cell.node.querySelector(selector.element));
      await painted();
      window.measuredCell = index;
      return { shown, python, done: performance.now() };
    }
    if (selector.mayFail) return { done: performance.now() };
    throw new Error('No cell gave the expected output.');
  },

  // Presses Next, and counts from the press.
  async next(selector) {
    const [before, pressed] = [panel(), performance.now()];
    document.querySelector('.ll-header a[title^="Next lesson"]').click();
    await until(() => panel() !== before);
    const stages = Object.entries(await window.probes.notebook(selector));
    return Object.fromEntries(stages.map(([name, time]) => [name, time - pressed]));
  },

  async repeat(times) {
    for (let n = 0; n < times; n++) await run(window.measuredCell);
  },
};

// For a browser with no driver: follows a static page's link to the notebook, and reports from there.
window.readThenRun = async (seconds, selector) => {
  const link = document.querySelector('main a[href*="app/notebooks/"]');
  if (link) return setTimeout(() => link.click(), seconds * 1000);
  if (document.prerendering) await new Promise((go) => (document.onprerenderingchange = go));
  const marks = await window.probes.notebook(selector);
  const [{ activationStart }] = performance.getEntriesByType('navigation');
  for (const name in marks) marks[name] -= activationStart;
  await fetch('/', { method: 'POST', body: JSON.stringify({ ...marks, activationStart }) });
};
