// Lists the licences of the libraries in the built pages. Vite's own list leaves out the workers'.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Plugin } from 'vite'

const PACKAGE_FOLDER = /^[^\0]*\/node_modules\/(@[^/]+\/)?[^/]+/

/** The first plugin goes to the workers' builds, which end before the second writes the file. */
export function licencePlugins(): [collect: Plugin, write: Plugin] {
  const folders = new Set<string>()
  const collect: Plugin = {
    name: 'collect-licences',
    renderChunk(_, { moduleIds }) {
      for (const id of moduleIds) {
        const [folder] = PACKAGE_FOLDER.exec(id) ?? []
        if (folder) folders.add(folder)
      }
    },
  }
  const write: Plugin = {
    ...collect,
    generateBundle() {
      const source = [...folders].sort().map(licenceOf).join('\n\n')
      this.emitFile({ type: 'asset', fileName: 'licences.txt', source })
    },
  }
  return [collect, write]
}

function licenceOf(folder: string): string {
  const read = (file: string) => readFileSync(join(folder, file), 'utf8')
  const { name, version, license } = JSON.parse(read('package.json'))
  const texts = readdirSync(folder)
    .filter((file) => /^licen[sc]e/i.test(file))
    .map(read)
  return [`${name} ${version} (${license})`, ...texts].join('\n\n')
}
