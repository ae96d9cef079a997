// Checks that imports and includes point down the list of layers, and that clients stay small.
import { isBuiltin } from 'node:module'
import { runAsScript } from './lib/commands.mjs'
import { listFiles, readIfPresent } from './lib/files.mjs'
import { findImports } from './lib/imports.mjs'

const LAYERS = [
  'web/',
  'ts/index.ts',
  'ts/cli/',
  'ts/server/',
  'ts/protocols/',
  'ts/hardware/',
  'ts/formats/',
  'ts/compiler/',
  'ts/schemes/',
  'ts/analysis/',
  'ts/runtime/',
  'cpp/wasm/',
  'cpp/analysis/',
  'cpp/program/',
  'cpp/multiparty/',
  'cpp/schemes/',
  'cpp/rlwe/',
  'cpp/random/',
  'cpp/math/',
]

/** The server's only way to the protocols. */
const HOSTS = 'ts/protocols/hosts.ts'
const BROWSER_ENTRY = /^ts\/((protocols|schemes)\/[^/]+\/|analysis\/)?index\.ts$/
const NOT_FOR_CLIENTS = /^ts\/(cli|server|hardware|formats|compiler)\/|^ts\/protocols\/hosts\.ts$/

/** @typedef {import('./lib/imports.mjs').Import} Import */

/**
 * @param {ReadonlyMap<string, string>} sources the text of every source file, by path
 * @param {readonly string[]} publicNames the package's entry points, such as 'cipherloom/bfv'
 * @returns {string[]} a line for each violation
 */
export function checkLayers(sources, publicNames) {
  const graph = new Map([...sources.keys()].map((file) => [file, findImports(file, sources)]))
  return [...graph].flatMap(([file, imports]) => {
    if (layerOf(file) < 0) return [`${file} is in no layer`]
    const direct = imports.flatMap((found) => {
      const rule = brokenRule(file, found, publicNames)
      return rule ? [`${file} imports ${found.specifier}: ${rule}`] : []
    })
    return [...direct, ...(BROWSER_ENTRY.test(file) ? checkClient(file, graph) : [])]
  })
}

/** @param {string} file */
const layerOf = (file) => LAYERS.findIndex((layer) => file.startsWith(layer))

/**
 * @param {string} from
 * @param {Import} found
 * @param {readonly string[]} publicNames
 * @returns {string | false}
 */
function brokenRule(from, { specifier, file }, publicNames) {
  const isOwnPackage = /^cipherloom(\/|$)/.test(specifier)
  if (from.startsWith('web/')) {
    if (specifier === 'cipherloom/server') return 'pages cannot run the server'
    const isPrivate = file
      ? !file.startsWith('web/')
      : isOwnPackage && !publicNames.includes(specifier)
    return isPrivate && 'pages use the public API only'
  }
  if (!file) return isOwnPackage && 'the package imports its own files by relative path'
  if (layerOf(file) < 0) return 'that is in no layer'
  if (layerOf(file) < layerOf(from)) return `${LAYERS[layerOf(file)]} is a higher layer`
  const passesHosts = from.startsWith('ts/server/') && !/^ts\/(server|runtime)\//.test(file)
  return passesHosts && file !== HOSTS && `the server knows services only through ${HOSTS}`
}

/**
 * Follows everything that a browser loads with an entry point.
 * @param {string} entry
 * @param {ReadonlyMap<string, Import[]>} graph
 */
function checkClient(entry, graph) {
  const violations = []
  const loaded = new Set([entry])
  for (const from of loaded) {
    for (const { specifier, file, eager } of graph.get(from) ?? []) {
      if (!eager) continue
      if (file ? NOT_FOR_CLIENTS.test(file) : isBuiltin(specifier)) {
        const rule = `clients of ${entry} would load it; import it dynamically or as a type`
        violations.push(`${from} imports ${specifier}: ${rule}`)
      } else if (file) loaded.add(file)
    }
  }
  return violations
}

await runAsScript(import.meta.url, async () => {
  /** @param {string} file */
  const read = (file) => String(readIfPresent(file))
  const files = ['web', 'ts', 'cpp']
    .flatMap((folder) => listFiles(folder))
    .filter((file) => /\.(ts|js|mjs|cpp|h|hpp)$/.test(file) && !file.includes('/node_modules/'))
  const subpaths = Object.keys(JSON.parse(read('package.json')).exports)
  const violations = checkLayers(
    new Map(files.map((file) => [file, read(file)])),
    subpaths.map((subpath) => `cipherloom${subpath.slice(1)}`),
  )
  if (violations.length > 0) throw new Error(violations.join('\n'))
})
