// Each folder lists the others that it may use. docs/architecture.md says what they are for.
const BASE = 'system|tree|locator|outline|secrets';
// The step language, and the parts of `drivers` that are the same for every driver.
const CORE = `${BASE}|steps|actions|assertions|drivers/(driver|capabilities|exit)`;
const SESSION = `${CORE}|drivers/factory|runner|ledger|compat|session`;
const MAY_IMPORT = {
  cli: '[^/]+',
  mcp: `${BASE}|tools`,
  monitor: `${BASE}|mcp|proxy|tools|reports|session|ledger|compat`,
  'monitor-page': 'monitor/api|ledger/(history|statistics)|tree/text|secrets/redaction',
  proxy: `${BASE}|tools|ledger|runner/typed-texts`,
  scenarios: `${SESSION}|tools|reports|sabotage`,
  sabotage: `${SESSION}|verify`,
  tools: `${SESSION}|images|sabotage|verify|export|reports|drivers/(web|desktop)`,
  verify: SESSION,
  session: SESSION,
  reports: `${BASE}|images|session|ledger|compat`,
  export: `${CORE}|ledger`,
  compat: `${CORE}|runner/written-steps|ledger/(records|receipts|capsules)`,
  ledger: `${CORE}|compat/ledger-v1`,
  runner: CORE,
  drivers: `${CORE}|images`,
  assertions: `${CORE}|images`,
  actions: `${BASE}|steps|drivers/capabilities`,
  steps: `${BASE}|drivers/capabilities`,
  'linux-helper': 'system|images|drivers/desktop/protocol|tree/geometry',
  images: 'system|tree/geometry',
  outline: 'tree|locator',
  locator: 'system/errors|tree|secrets',
  tree: 'secrets',
  secrets: 'tree/text',
  system: 'tree/text|secrets/classifier',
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
    ...['desktop', 'web', 'terminal'].flatMap((platform) => {
      const own = `^src/(drivers/factory\\.ts|(drivers|tools)/${platform}/)`;
      return [
        forbid(
          `${platform}-driver-only-for-the-factory-and-its-tools`,
          { pathNot: own },
          { path: `^src/drivers/${platform}/driver\\.ts` },
        ),
        // Commands such as `doctor` and `vm build` are about one platform's machinery, and the helper speaks its protocol.
        forbid(
          `${platform}-parts-stay-with-their-platform`,
          { pathNot: `${own}|^src/(cli|linux-helper)/` },
          { path: `^src/drivers/${platform}/` },
        ),
      ];
    }),
    forbid(
      'external-driver-only-for-the-factory',
      { pathNot: '^src/drivers/factory' },
      { path: '^src/drivers/external' },
    ),
    forbid('tree-is-pure', { path: '^src/(tree|locator|outline)/' }, { pathNot: '^src/' }),
    forbid(
      'page-script-stands-alone',
      { path: '^src/drivers/web/page-script/' },
      {
        pathNot:
          '^src/(drivers/web/page-(script/|api)|tree/|locator/(volatile|recorded-syntax)|actions/shared/recorded-input)',
      },
    ),
    forbid('only-mcp-knows-the-sdk', { pathNot: '^src/mcp/' }, { path: '@modelcontextprotocol' }),
    forbid(
      'one-file-knows-sqlite',
      { pathNot: '^src/ledger/database' },
      { path: 'node_modules/(?:libsql|@photostructure/sqlite)' },
    ),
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
