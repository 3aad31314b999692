const words = (list) => list.trim().split(/\s+/);

/** Each library may import only those that stand before it here. */
const LAYERS = words(`
  client json expressions model catalog databases platform definitions event-log requests secrets ledger http
  access metadata policy changes packages bundles datasources records analytics permissions organizations audit system agents`);

const rule = (name, from, to) => ({ name, severity: 'error', from, to });

module.exports = {
  forbidden: [
    ...LAYERS.map((library, at) =>
      rule(
        `${library}-imports-one-way`,
        { path: `^libs/${library}/` },
        { path: '^(libs|apps)/', pathNot: `^libs/(${LAYERS.slice(0, at + 1).join('|')})/` },
      ),
    ),
    rule('library-is-listed', { path: '^libs/', pathNot: `^libs/(${LAYERS.join('|')})/` }, {}),
    rule(
      'domain-is-pure',
      { path: '^libs/(json|expressions|model|catalog)/' },
      {
        pathNot:
          '^libs/|^node_modules/(zod|decimal.js|luxon|fastest-levenshtein|lru-cache|@marcbachmann/cel-js|re2js|ajv|semver)/|^(node:)?(crypto|path|module)$',
      },
    ),
    rule(
      'console-uses-only-the-api',
      { path: '^apps/console/' },
      // It merges two people's texts as the service merges a change.
      { path: '^(libs|apps/metaledger)/', pathNot: '^libs/client/|^libs/json/src/merge.ts$' },
    ),
    rule(
      'client-runs-in-browsers',
      { path: '^libs/client/' },
      { pathNot: '^libs/client/|^node_modules/eventsource-parser/|#openapi|^dist/openapi' },
    ),
    rule('no-cycles', {}, { circular: true }),
    { ...rule('no-circle-of-folders', { path: '^(libs|apps)/[^/]+/src/.' }, { circular: true }), scope: 'folder' },
    // The build writes that one.
    rule('all-resolves', {}, { couldNotResolve: true, pathNot: '^#openapi$' }),
  ],
  options: {
    tsConfig: { fileName: 'tsconfig.json' },
    // An import of only types counts too.
    tsPreCompilationDeps: true,
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '\\.spec\\.ts$|/testing/' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
  },
};
