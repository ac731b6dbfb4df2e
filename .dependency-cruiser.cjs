// Imports run one way, as docs/architecture.md draws it. Each folder lists the others that it may use.
const BASE = 'system|tree|locator|outline|secrets';
const STEPS = `${BASE}|steps|actions|assertions`;
const MAY_IMPORT = {
  cli: '[^/]+',
  mcp: `${BASE}|tools`,
  monitor: `${STEPS}|mcp|proxy|tools|reports|session|ledger`,
  'monitor-page': 'monitor/api|ledger/(history|statistics)|tree/text|secrets/redaction',
  proxy: `${BASE}|tools|session|ledger`,
  scenarios: `${STEPS}|images|tools|verify|reports|session|drivers|ledger`,
  tools: `${STEPS}|images|verify|compat|export|reports|session|drivers|ledger`,
  verify: `${STEPS}|compat|session|drivers|ledger`,
  compat: `${STEPS}|verify|ledger`,
  export: `${STEPS}|drivers|ledger`,
  reports: `${STEPS}|images|session|ledger`,
  session: `${STEPS}|drivers|ledger`,
  ledger: STEPS,
  drivers: `${STEPS}|images`,
  assertions: STEPS,
  actions: BASE,
  steps: `${BASE}|drivers/desktop/protocol`,
  'linux-helper': 'system|images|drivers/desktop/protocol|tree/geometry',
  images: 'system|tree/geometry',
  outline: 'tree|locator',
  locator: 'system/errors|tree|secrets',
  tree: 'secrets',
  secrets: 'tree/text',
  system: 'system',
};

const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

module.exports = {
  forbidden: [
    ...Object.entries(MAY_IMPORT).map(([folder, others]) =>
      forbid(
        `layer-${folder}`,
        { path: `^src/${folder}/` },
        { path: '^src/[^/]+/', pathNot: `^src/(${folder}|${others})[/.]` },
      ),
    ),
    forbid('tree-is-pure', { path: '^src/(tree|locator|outline)/' }, { pathNot: '^src/' }),
    forbid(
      'page-script-stands-alone',
      { path: '^src/drivers/web/page-script/' },
      { pathNot: '^src/(drivers/web/page-(script/|api)|tree/|actions/shared/recorded-input)' },
    ),
    forbid('only-mcp-knows-the-sdk', { pathNot: '^src/mcp/' }, { path: '@modelcontextprotocol' }),
    forbid('one-file-knows-sqlite', { pathNot: '^src/ledger/database' }, { path: 'node_modules/libsql' }),
    forbid('only-the-worker-loads-sharp', { pathNot: '^src/images/(?!images)' }, { path: 'node_modules/sharp' }),
    forbid('no-cycles', {}, { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default', 'types'] },
  },
};
