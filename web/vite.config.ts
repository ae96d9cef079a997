import { defineConfig } from 'vite'

export default defineConfig({
  // The pages then work under any path prefix.
  base: './',
  // Module workers can load the library's optional parts on demand.
  worker: { format: 'es' },
  build: { rolldownOptions: { input: ['index.html', 'playground/index.html'] } },
})
