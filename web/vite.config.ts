import { defineConfig } from 'vite'
import { licencePlugins } from './licences.js'
import { ALL_PAGES, fileOf, PACKAGED_PAGES, siteFrame } from './site.js'

const bundling = {
  // Yosys imports this only under Node.
  external: ['fs/promises'],
  // On a busy machine these would bury what `npm start` has to say.
  checks: { bundlerTimings: false },
}

export default defineConfig(({ mode }) => {
  const pages = mode === 'package' ? PACKAGED_PAGES : ALL_PAGES
  const [collectLicences, writeLicences] = licencePlugins()
  return {
    // The pages then work under any path prefix.
    base: './',
    // Module workers can load the library's optional parts on demand.
    worker: { format: 'es', plugins: () => [collectLicences], rolldownOptions: bundling },
    // Yosys finds its WebAssembly beside its own files, which bundling for development would move.
    optimizeDeps: { exclude: ['@yowasp/yosys'] },
    build: { rolldownOptions: { ...bundling, input: pages.map(fileOf) } },
    plugins: [siteFrame(pages), writeLicences],
  }
})
