import { defineConfig } from 'vite'
import { pageFiles, siteHeader } from './site.js'

export default defineConfig({
  // The pages then work under any path prefix.
  base: './',
  worker: {
    // Module workers can load the library's optional parts on demand.
    format: 'es',
    // Yosys imports this only under Node.
    rolldownOptions: { external: ['fs/promises'] },
  },
  // Yosys finds its WebAssembly beside its own files, which bundling for development would move.
  optimizeDeps: { exclude: ['@yowasp/yosys'] },
  build: { rolldownOptions: { input: pageFiles } },
  plugins: [siteHeader],
})
