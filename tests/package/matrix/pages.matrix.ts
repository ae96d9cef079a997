import { join } from 'node:path'
import { beforeAll, describe, expect, inject, it, onTestFinished } from 'vitest'
import {
  type Bundle,
  bundleWithEsbuild,
  bundleWithVite,
  bundleWithWebpack,
  type Site,
  STRICT,
  serveFolder,
  serveForDevelopment,
} from '../bundlers.js'
import {
  BROWSER_ENTRIES,
  layOut,
  namesOf,
  RESULTS,
  resultsWith,
  useServices,
  withoutBundler,
} from './application.js'
import { BROWSERS, readInFreeFirefox, useBrowsers } from './browsers.js'

const project = inject('project')
const read = useBrowsers()
const services = await useServices()
const everything = await resultsWith(BROWSER_ENTRIES)
const folderFor = (name: string) => layOut(join(project, name), BROWSER_ENTRIES)

// The spam filter imports another package at once, which a browser can't find by its name.
const BARE_ENTRIES = BROWSER_ENTRIES.filter(({ name }) => name !== 'spam').map(withoutBundler)

async function serveBare(policy: string): Promise<Site> {
  layOut(join(project, 'bare'), BARE_ENTRIES)
  const site = await serveFolder(project, policy)
  return { ...site, url: `${site.url}bare/` }
}

type Served = Site & { readonly complaints?: string[] }

async function serveBundle({ outDir, complaints }: Bundle, policy = STRICT): Promise<Served> {
  return { ...(await serveFolder(outDir, policy)), complaints }
}

/** It doesn't copy the package's worker, so that starts from a blob. */
async function serveFromEsbuild(): Promise<Served> {
  const bundle = await bundleWithEsbuild(folderFor('esbuild'))
  return serveBundle(bundle, `${STRICT}; worker-src 'self' blob:`)
}

interface Setting {
  readonly name: string
  serve(): Promise<Served>
  readonly expected?: object
  readonly warning?: RegExp
}

const SETTINGS: Setting[] = [
  { name: "Vite's development server", serve: () => serveForDevelopment(folderFor('vite-dev')) },
  {
    name: 'a Vite build',
    serve: async () => serveBundle(await bundleWithVite(folderFor('vite'))),
    // This application puts every entry point into one file.
    warning: /Some chunks are larger than 500 kB/,
  },
  {
    name: 'a webpack build',
    serve: async () => serveBundle(await bundleWithWebpack(folderFor('webpack'))),
    // It imports cipherloom/hardware without the optional package that this needs.
    warning: /Can't resolve '@yowasp\/yosys'/,
  },
  { name: 'an esbuild build', serve: serveFromEsbuild },
  {
    name: 'no bundler',
    serve: () => serveBare(STRICT),
    expected: { ...RESULTS, names: await namesOf(BARE_ENTRIES) },
  },
]

const addressOf = ({ url }: Site, place: string) =>
  `${url}?${new URLSearchParams({ place, services })}`

describe.each(SETTINGS)('with $name', ({ serve, expected = everything, warning }) => {
  let site: Served
  beforeAll(async () => {
    site = await serve()
    return () => site.close()
  })

  const places = BROWSERS.flatMap((browser) =>
    ['page', 'worker'].map((at) => [browser, at] as const),
  )
  it.each(places)('a %s %s runs every job', async (browser, place) => {
    const url = addressOf(site, place)
    const nestsInFirefox = browser === 'firefox' && place === 'worker'
    const results = await (nestsInFirefox ? readInFreeFirefox(url) : read(browser, url))
    expect(results).toEqual({ ...expected, threads: true })
    expect(site.complaints ?? []).toEqual(warning ? [expect.stringMatching(warning)] : [])
  })
})

it.each(BROWSERS)('%s names the source that a policy lacks', async (browser) => {
  const site = await serveBare("script-src 'self'")
  onTestFinished(() => site.close())
  expect(await read(browser, addressOf(site, 'page'))).toEqual({
    error: expect.stringMatching(/^UNSUPPORTED_PLATFORM: .*'wasm-unsafe-eval'/),
  })
})
