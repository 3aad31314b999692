const { compilerOptions } = require('./tsconfig.json');

const swc = {
  jsc: {
    target: 'es2022',
    parser: { syntax: 'typescript', decorators: true },
    transform: { legacyDecorator: true, decoratorMetadata: true, useDefineForClassFields: true },
  },
  module: { type: 'commonjs' },
};

const aliases = Object.entries(compilerOptions.paths).map(([alias, [target]]) => [
  `^${alias.replace('*', '(.*)')}$`,
  `<rootDir>/${target.replace('*', '$1')}`,
]);

module.exports = {
  roots: ['apps/metaledger', 'libs', 'test'].map((folder) => `<rootDir>/${folder}`),
  testMatch: ['**/*.spec.ts'],
  testPathIgnorePatterns: ['<rootDir>/test/slow/', '<rootDir>/test/console/'],
  transform: { '\\.[jt]s$': ['@swc/jest', swc] },
  // jose and the CEL library ship only as ES modules.
  transformIgnorePatterns: ['/node_modules/(?!jose/|@marcbachmann/)', '<rootDir>/dist/'],
  // A dynamic import names the compiled file.
  moduleNameMapper: { ...Object.fromEntries(aliases), '^(\\.{1,2}/.*)\\.js$': ['$1.js', '$1'] },
  setupFilesAfterEnv: ['<rootDir>/test/support/equality.ts'],
  globalSetup: '<rootDir>/test/support/global-setup.ts',
  globalTeardown: '<rootDir>/test/support/global-teardown.ts',
  testTimeout: 60_000,
  maxWorkers: 2,
};
