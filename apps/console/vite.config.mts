import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { defineConfig } from 'vite';

export default defineConfig({
  // The server rewrites relative paths to wherever a host mounts it.
  base: './',
  resolve: {
    alias: {
      '@metaledger/client': join(import.meta.dirname, '../../libs/client/src'),
      '@metaledger/json/merge': join(import.meta.dirname, '../../libs/json/src/merge'),
    },
  },
  plugins: [
    {
      name: 'gzip-beside-each-asset',
      writeBundle({ dir = '' }, bundle) {
        for (const file of Object.keys(bundle).map((name) => join(dir, name)))
          writeFileSync(`${file}.gz`, gzipSync(readFileSync(file)));
      },
    },
  ],
  build: {
    outDir: '../../dist/console',
    emptyOutDir: true,
    assetsInlineLimit: 0,
    // The charts are one large chunk, which is loaded on first use.
    chunkSizeWarningLimit: 700,
    modulePreload: { polyfill: false },
    // React Query marks its files "use client", which matters only for rendering on a server.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
