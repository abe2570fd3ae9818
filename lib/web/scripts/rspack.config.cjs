// Added to JupyterLab's own configuration. It writes static/startup.json, the chunks that load
// with the extension, so that the notebook page can ask for them before they are needed.

const ENTRY = /[\\/]lib[\\/](plugins|renderers)\.js$/;

function listStartupChunks(compiler) {
  compiler.hooks.emit.tap('startup-chunks', (compilation) => {
    const holdsEntry = (chunk) =>
      compilation.chunkGraph
        .getChunkModules(chunk)
        .some((module) => ENTRY.test(module.nameForCondition() ?? ''));
    const files = [...compilation.chunks]
      .filter(holdsEntry)
      .flatMap((chunk) => [...chunk.groupsIterable].flatMap((group) => group.getFiles()));
    const list = JSON.stringify([...new Set(files)].sort());
    compilation.emitAsset('startup.json', new compiler.webpack.sources.RawSource(list));
  });
}

module.exports = { plugins: [listStartupChunks] };
