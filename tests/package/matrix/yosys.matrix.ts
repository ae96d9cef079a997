// cipherloom/hardware with its optional package, which the other parts do without.
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, inject, it, onTestFinished, vi } from 'vitest'
import {
  type Bundle,
  bundleWithEsbuild,
  bundleWithVite,
  bundleWithWebpack,
  type Site,
  serveFolder,
  serveForDevelopment,
} from '../bundlers.js'
import { ENTRIES, layOut, withoutBundler } from './application.js'
import { useBrowsers } from './browsers.js'
import { addNext, deploy } from './next.js'

const YOSYS = 'node_modules/@yowasp/yosys'
const POLICY = "script-src 'self' 'unsafe-eval'"
const RESULTS = { sum: 6, flipFlops: 4 }
const HARDWARE = ENTRIES.filter(({ name }) => name === 'hardware')

const read = useBrowsers()
const project = inject('project')
const root = join(project, 'yosys')
// Only a copy of the package that lies beside Yosys finds it.
cpSync(join(project, 'node_modules/cipherloom'), join(root, 'node_modules/cipherloom'), {
  recursive: true,
})
cpSync(YOSYS, join(root, YOSYS), { recursive: true })

function folderFor(name: string, entries = HARDWARE): string {
  const folder = layOut(join(root, name), entries)
  cpSync('tests/package/matrix/circuit', folder, { recursive: true })
  return folder
}

function urlOf(site: Site): string {
  onTestFinished(() => site.close())
  return site.url
}

const serve = ({ outDir }: Bundle) => serveFolder(outDir, POLICY)

async function expectToRun(url: string): Promise<void> {
  expect(await read('chromium', url)).toEqual(RESULTS)
  expect(await read('firefox', `${url}?place=worker`)).toEqual(RESULTS)
}

it("runs under Vite's development server", async () => {
  await expectToRun(urlOf(await serveForDevelopment(folderFor('vite-dev'))))
})

it('runs in a Vite build', async () => {
  await expectToRun(urlOf(await serve(await bundleWithVite(folderFor('vite')))))
})

it('runs in a webpack build', async () => {
  const bundle = await bundleWithWebpack(folderFor('webpack'))
  expect(bundle.complaints).toEqual([])
  await expectToRun(urlOf(await serve(bundle)))
})

it('runs with no bundler, from an import map', async () => {
  const page = join(folderFor('bare', HARDWARE.map(withoutBundler)), 'index.html')
  const map = JSON.stringify({ imports: { '@yowasp/yosys': `/${YOSYS}/gen/bundle.js` } })
  const script = `<script type="importmap">${map}</script>`
  writeFileSync(page, readFileSync(page, 'utf8').replace('<output>', `${script}<output>`))
  const url = urlOf(await serveFolder(root, `${POLICY} 'unsafe-inline'`))
  expect(await read('chromium', `${url}bare/`)).toEqual(RESULTS)
})

it('needs a flag and its files under esbuild, and the errors name them', async () => {
  const folder = folderFor('esbuild')
  await expect(bundleWithEsbuild(folder)).rejects.toThrow('Could not resolve "fs/promises"')
  const bundle = await bundleWithEsbuild(folder, { external: ['fs/promises'] })
  const url = urlOf(await serve(bundle))
  expect(await read('chromium', url)).toEqual({
    error: expect.stringMatching(/^UNSUPPORTED_PLATFORM: .*gen\/\*\.wasm and gen\/share/),
  })
  const filter = (file: string) => !file.endsWith('.js')
  cpSync(join(YOSYS, 'gen'), bundle.outDir, { recursive: true, filter })
  await expectToRun(url)
})

it("needs an alias in a Next.js client component, and the build's error names it", async () => {
  vi.stubEnv('NODE_ENV', 'production')
  const folder = addNext(folderFor('next'))
  for (const route of ['client', 'server']) rmSync(join(folder, 'app', route), { recursive: true })
  await expect(deploy(folder)).rejects.toThrow("Can't resolve 'fs/promises'")
  const turbopack = { resolveAlias: { 'fs/promises': { browser: 'cipherloom' } } }
  const url = urlOf(await deploy(folder, { turbopack }))
  expect(await read('chromium', url)).toEqual(RESULTS)
  expect(await (await fetch(`${url}/report`)).json()).toEqual(RESULTS)
})
