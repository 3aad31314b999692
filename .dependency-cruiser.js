/** What each library may import of ours. Imports point one way. */
const MAY_IMPORT = {
  catalog: [],
  databases: [],
  'event-log': ['databases'],
  definitions: ['catalog'],
  ledger: ['catalog', 'event-log'],
  access: ['catalog', 'event-log'],
  datasources: ['catalog', 'databases', 'event-log'],
  service: ['catalog', 'databases', 'event-log', 'definitions', 'ledger', 'access', 'datasources'],
  api: ['catalog', 'event-log', 'ledger', 'access', 'datasources', 'service'],
};

const rule = (name, from, to) => ({ name, severity: 'error', from, to });

module.exports = {
  forbidden: [
    ...Object.entries(MAY_IMPORT).map(([library, allowed]) =>
      rule(
        `${library}-imports-one-way`,
        { path: `^libs/${library}/` },
        { path: '^(libs|apps)/', pathNot: `^libs/(${[library, ...allowed].join('|')})/` },
      ),
    ),
    rule(
      'domain-is-pure',
      { path: '^libs/catalog/' },
      { pathNot: '^libs/catalog/|^node_modules/zod/|^(node:)?(crypto|path)$' },
    ),
    rule('nest-stays-at-the-edge', { path: '^libs/', pathNot: '^libs/api/' }, { path: '^node_modules/@nestjs/' }),
    rule('console-uses-only-the-api', { path: '^apps/console/' }, { path: '^(libs|apps/metaledger)/' }),
    rule('no-cycles', {}, { circular: true }),
    rule('all-resolves', {}, { couldNotResolve: true }),
  ],
  options: {
    tsConfig: { fileName: 'tsconfig.json' },
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '\\.spec\\.ts$|/testing/' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
  },
};
