import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, inject, it } from 'vitest'
import { outputOf, runToEnd } from '../../support/processes.js'
import { runEsbuild } from '../bundlers.js'
import { ENTRIES, layOut, resultsWith } from './application.js'
import { NODE_VERSIONS, nodeOf } from './project.js'

const project = inject('project')
const folder = layOut(join(project, 'node'), ENTRIES)
const expected = await resultsWith(ENTRIES)

const RUN = `import('./both-ends.js')
  .then(({ runBothEnds }) => runBothEnds(library))
  .then((results) => console.log(JSON.stringify(results)))`
const required = ENTRIES.map(({ name, specifier }) => `${name}: require('${specifier}')`)
writeFileSync(join(folder, 'import.mjs'), `import * as library from './library.js'\n${RUN}`)
writeFileSync(join(folder, 'require.cjs'), `const library = { ${required} }\n${RUN}`)

describe.each(NODE_VERSIONS)('Node %s', (version) => {
  const node = nodeOf(project, version)

  it('imports every entry point, serves and runs every job', async () => {
    expect(await outputOf(node, ['--version'], folder)).toBe(`v${version}\n`)
    const { status, stdout, stderr } = await runToEnd(node, ['import.mjs'], folder)
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' })
    expect(JSON.parse(stdout)).toEqual(expected)
  })

  // Node can require an ES module from 20.19 and 22.12.
  it.skipIf(version === NODE_VERSIONS[0])('does the same with require', async () => {
    expect(JSON.parse(await outputOf(node, ['require.cjs'], folder))).toEqual(expected)
  })

  it('runs the command', async () => {
    writeFileSync(join(folder, 'people.csv'), 'phone,name\n1,Ada\n')
    const command = join(project, 'node_modules/cipherloom/dist/cli/main.js')
    const build = ['build', 'table', 'people.csv', '--key', 'phone', '--json']
    const printed = await outputOf(node, [command, ...build, '-o', `${version}.loom`], folder)
    expect(JSON.parse(printed).plan).toMatchObject({ protocol: 'lookup' })
  })
})

const SERVE = `import { createServer } from 'cipherloom/server'
createServer().then((server) => server.close()).then(() => console.log('served'), (error) => console.log(error.code, error.message))`

it('names the flag that a server needs under esbuild, and runs with it', async () => {
  writeFileSync(join(folder, 'bundled.js'), SERVE)
  const run = async (external: string[]) => {
    const files = { entryPoints: ['bundled.js'], outfile: 'bundle.cjs' }
    await runEsbuild(folder, { ...files, platform: 'node', external })
    return outputOf(process.execPath, [files.outfile], folder)
  }
  expect(await run([])).toMatch(/^UNSUPPORTED_PLATFORM .*--external:cipherloom/)
  expect(await run(['cipherloom'])).toBe('served\n')
})
