// The layers of src/, lowest first. A folder imports only from the layers before its own, so
// folders that share a layer do not import each other.
const LAYERS = [
  ['shared'],
  ['ui'],
  ['offline'],
  ['boot', 'grading', 'tab-model'],
  ['model'],
  ['storage'],
  ['viewer', 'cards'],
  ['kernel'],
  ['lesson'],
  ['workbench'],
  ['jupyter', 'pages'],
];

const inside = (folders) => `^src/(${folders.join('|')})/`;

const layerRules = LAYERS.flatMap((layer, level) =>
  layer.map((folder) => ({
    name: `${folder}-imports-lower-layers-only`,
    from: { path: inside([folder]) },
    to: { path: '^src/', pathNot: inside([folder, ...LAYERS.slice(0, level).flat()]) },
  })),
);

const rules = [
  ...layerRules,
  { name: 'every-folder-has-a-layer', from: { pathNot: inside(LAYERS.flat()) }, to: {} },
  { name: 'no-cycles', from: {}, to: { circular: true } },
  { name: 'no-unresolved-imports', from: {}, to: { couldNotResolve: true } },
  {
    name: 'only-jupyter-imports-jupyter',
    from: { pathNot: inside(['jupyter']) },
    to: { path: 'node_modules/@(jupyter|lumino)' },
  },
];

export default {
  forbidden: rules.map((rule) => ({ severity: 'error', ...rule })),
  options: {
    doNotFollow: { path: 'node_modules' },
    // Imports of types count too.
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['browser', 'import', 'default'],
      mainFields: ['module', 'main', 'types'],
    },
  },
};
