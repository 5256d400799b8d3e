import { defineConfig } from "vite";

export default defineConfig({
  build: {
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1500,
    reportCompressedSize: false,
    // Libraries mark modules with "use client", which means nothing to a page with no server rendering.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
