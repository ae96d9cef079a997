import { defineConfig } from 'vite'
import { pageFiles, siteHeader } from './site.js'

export default defineConfig({
  // The pages then work under any path prefix.
  base: './',
  // Module workers can load the library's optional parts on demand.
  worker: { format: 'es' },
  build: { rolldownOptions: { input: pageFiles } },
  plugins: [siteHeader],
})
