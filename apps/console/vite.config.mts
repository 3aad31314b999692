import { defineConfig } from 'vite';

export default defineConfig({
  // The server rewrites relative paths to wherever a host mounts it.
  base: './',
  build: {
    outDir: '../../dist/console',
    emptyOutDir: true,
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    // React Query marks its files "use client", which matters only for rendering on a server.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
