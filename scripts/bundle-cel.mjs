// Replaces the compiled `cel.js` with the CEL library itself, as CommonJS. That file says why.
import { readFileSync } from 'node:fs';
import { build } from 'vite';

const licence = readFileSync('node_modules/@marcbachmann/cel-js/LICENSE', 'utf8');

await build({
  configFile: false,
  logLevel: 'warn',
  build: {
    lib: { entry: 'libs/expressions/src/cel.ts', formats: ['cjs'], fileName: () => 'cel.js' },
    outDir: 'dist/libs/expressions/src',
    emptyOutDir: false,
    minify: false,
    rolldownOptions: { output: { banner: `/*! @marcbachmann/cel-js\n\n${licence}*/` } },
  },
});
