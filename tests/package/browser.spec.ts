import { copyFileSync, cpSync, readFileSync, rmSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { expect, type Page, test } from '@playwright/test'
import * as inference from 'cipherloom/inference'
import { createServer } from 'cipherloom/server'
import { smallModel, smallRelu } from '../server/small-model.js'
import { startNode } from '../support/processes.js'
import { chromiumPath, NO_CHROMIUM } from '../web/chromium.js'
import {
  BUNDLER_PACKAGES,
  type Bundle,
  bundleWithEsbuild,
  bundleWithVite,
  bundleWithWebpack,
  STRICT,
  serveFolder,
  serveForDevelopment,
} from './bundlers.js'
import { installPacked } from './install.js'
import { meterTraffic } from './traffic.js'

test.skip(!chromiumPath, NO_CHROMIUM)

let root: string
let viteBuild: Bundle
let servers: { close(): Promise<void> }[] = []

test.beforeAll(async () => {
  root = await installPacked(BUNDLER_PACKAGES)
  cpSync(resolve('tests/package/app'), root, { recursive: true })
  viteBuild = await bundleWithVite(root)
})

test.afterEach(async () => {
  await Promise.all(servers.map((server) => server.close()))
  servers = []
})

test.afterAll(() => root && rmSync(root, { recursive: true }))

async function serveBuild(policy: string, { outDir } = viteBuild): Promise<string> {
  const site = await serveFolder(outDir, policy)
  servers.push(site)
  return site.url
}

const BUNDLERS = { Vite: () => viteBuild, webpack: bundleWithWebpack, esbuild: bundleWithEsbuild }

for (const [name, bundleWith] of Object.entries(BUNDLERS)) {
  test(`2 + 3 = 5 in a page and a worker from ${name}, under a strict policy`, async ({ page }) => {
    const bundle = await bundleWith(root)
    expect(bundle.complaints).toEqual([])
    const url = await serveBuild(STRICT, bundle)
    for (const job of ['sum', 'worker']) {
      // A new fragment alone would not load the page again.
      await page.goto(`${url}?${job}#${job}`)
      await expect(page.locator('output')).toHaveText('5')
    }
  })
}

test('LWE encryption, key exchange and analysis run under a strict policy', async ({ page }) => {
  await page.goto(`${await serveBuild(STRICT)}#lattices`)
  await expect(page.locator('output')).toHaveText('1,0,1 noon true 251')
})

test("2 + 3 = 5 under Vite's development server", async ({ page }) => {
  const site = await serveForDevelopment(root)
  servers.push(site)
  await page.goto(`${site.url}#sum`)
  await expect(page.locator('output')).toHaveText('5')
})

test('a policy that forbids WebAssembly gets an error naming the source', async ({ page }) => {
  await page.goto(`${await serveBuild("script-src 'self'")}#sum`)
  await expect(page.locator('output')).toHaveText(/^UNSUPPORTED_PLATFORM: .*wasm-unsafe-eval/)
})

/** Records the scripts that a page loads, and gives the packages' modules that are in them. */
function watchModules(page: Page): () => string[] {
  const scripts: string[] = []
  page.on('request', (request) => {
    if (request.url().endsWith('.js')) scripts.push(new URL(request.url()).pathname)
  })
  return () =>
    scripts
      .flatMap(
        (path) => JSON.parse(readFileSync(join(viteBuild.outDir, `${path}.map`), 'utf8')).sources,
      )
      .flatMap((source) => source.split('node_modules/').slice(1).slice(-1))
}

function expectClientCodeOnly(modules: string[], protocol: string): void {
  expect(modules).toContain('cipherloom/dist/runtime/transport.js')
  expect(modules).toContain(`cipherloom/dist/protocols/${protocol}/connect.js`)
  const allowed = new RegExp(
    `^cipherloom/dist/(index\\.js|(runtime|analysis|schemes|protocols/(evaluation|${protocol}))/)`,
  )
  const ownersHalf =
    /\/protocols\/\w+\/(compile|trace|expression|planning|host|runner|inspect)\.js$/
  expect(modules.filter((module) => !allowed.test(module) || ownersHalf.test(module))).toEqual([])
}

/** Serves the network, and has a page of another origin run it. */
async function expectToInfer(
  page: Page,
  net: Awaited<ReturnType<typeof inference.compile>>,
  input: number[],
): Promise<void> {
  const pages = await serveBuild(STRICT)
  const server = await createServer({ services: { net }, cors: [pages], workers: 1 })
  servers.push(server)
  const query = { service: `${await server.listen(0)}/net`, input: JSON.stringify(input) }
  const modules = watchModules(page)
  await page.goto(`${pages}?${new URLSearchParams(query)}#client`)
  await expect(page.locator('output')).toHaveText(JSON.stringify(net.runInClear(input)))
  expectClientCodeOnly(modules(), 'inference')
}

test('a client works across origins, and loads no server or compiler code', async ({ page }) => {
  const net = await inference.compile(smallModel, { range: [-1, 1], exact: true })
  await expectToInfer(page, net, [0.25, -1, 0.5, 0])
})

test('a ReLU network runs over a WebSocket, and the page loads no Node package', async ({
  page,
}) => {
  const net = await inference.compile(smallRelu, { range: [-1, 1], interactive: true })
  await expectToInfer(page, net, [0.25, -0.75, -0.5, 0.5])
})

for (const name of ['zoo-mnist-8', 'heman-lenet5', 'winml-cifar10-cnn', 'winml-iris-mlp']) {
  test(`${name} runs unmodified, and gives exactly its clear result`, async ({ page }) => {
    const data = process.env.CIPHERLOOM_TEST_DATA
    test.skip(!data, 'Set CIPHERLOOM_TEST_DATA.')
    const onnx = readFileSync(join(data, 'onnx', `${name}.onnx`))
    const net = await inference.compile(onnx, { range: [0, 1], interactive: true })
    // Single digits keep the address short enough.
    const length = net.plan.input.shape.reduce((size, side) => size * side)
    const input = Array.from({ length }, (_, at) => Number(at % 29 < 3))
    await expectToInfer(page, net, input)
  })
}

test('a page gets a dot product and a square for under 2 MB, with no compiler', async ({
  page,
}) => {
  const pages = await serveBuild(STRICT)
  const weights = [0.93, -0.87, 0.71, 1, -1, 0.19, 0.38, -0.66]
  const x = [9.7, -10, 4.123, 10, -5.55, 9, 2.5, 6.01]
  copyFileSync(resolve('tests/package/score-server.js'), join(root, 'score-server.js'))
  const server = await startNode(['score-server.js', pages, JSON.stringify(weights)], /^http/, {
    cwd: root,
  })
  servers.push({ close: async () => void (await server.stop()) })
  const meter = await meterTraffic(server.line)
  servers.push(meter)
  const modules = watchModules(page)
  const query = { service: `${meter.url}/score`, input: JSON.stringify({ x }) }
  await page.goto(`${pages}?${new URLSearchParams(query)}#program`)

  await expect(page.locator('output')).toHaveText(/^\{/)
  const { output, plan } = JSON.parse(await page.locator('output').innerText())
  const expected = x.reduce((sum, value, i) => sum + value * weights[i], 0) ** 2
  expect(Math.abs(output - expected)).toBeLessThanOrEqual(0.01)
  const { keyBytes, uploadBytes, downloadBytes } = plan
  expect(meter.bytes()).toBeGreaterThan(keyBytes + uploadBytes + downloadBytes)
  expect(meter.bytes()).toBeLessThan(2_000_000)
  expectClientCodeOnly(modules(), 'program')
})
