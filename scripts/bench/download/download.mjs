// All that a browser fetches for a page built by Vite, gzipped.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { gzipSync } from 'node:zlib'
import * as inference from 'cipherloom/inference'
import { createServer } from 'cipherloom/server'
import { launchBrowser, servePage } from '../browsers.mjs'
import { logitError, MOST_CKKS_ERROR } from '../logits.mjs'
import { printTable, size } from '../report.mjs'

/**
 * Puppeteer's and Playwright's pages both fit.
 * @typedef {{ goto(url: string): Promise<unknown>, title(): Promise<string>,
 *   waitForFunction(check: () => boolean): Promise<unknown> }} Page
 */

export async function benchmarkDownload() {
  const onnx = readFileSync('web/models/lola-small.onnx')
  const input = Array.from({ length: 784 }, (_, at) => Number(at % 29 < 3))
  const browser = await launchBrowser('chromium')
  try {
    const rows = []
    for (const [Page, interactive] of /** @type {const} */ ([
      ['`inference.connect` and `run`', false],
      ['The same, for an interactive service', true],
    ])) {
      const service = await inference.compile(onnx, { range: [0, 1], interactive })
      const { files, bytes } = await inferenceDownload(await browser.newPage(), service, input)
      rows.push({ Page, Files: files, Gzipped: size(bytes) })
    }
    const site = await serve('node-seal')
    const { files, bytes } = await visit(await browser.newPage(), site, '').finally(site.close)
    printTable('', [...rows, { Page: 'node-seal alone', Files: files, Gzipped: size(bytes) }])
  } finally {
    await browser.close()
  }
}

/**
 * Runs one input in the page, and checks its output. The service's own traffic isn't counted.
 * @param {Page} page
 * @param {inference.InferenceService} service
 * @param {number[]} input
 */
export async function inferenceDownload(page, service, input) {
  const site = await serve('inference')
  const server = await createServer({ services: { model: service }, cors: [site.url], workers: 1 })
  try {
    const request = JSON.stringify({ service: `${await server.listen(0)}/model`, input })
    const { files, bytes, text } = await visit(page, site, request)
    const error = logitError(service.runInClear(input), text.split(',').map(Number))
    assert(error <= MOST_CKKS_ERROR, `The page gave ${text}`)
    return { files, bytes }
  } finally {
    site.close()
    await server.close()
  }
}

/** @param {string} name */
const serve = (name) => servePage(`scripts/bench/download/${name}`, `build/bench/download-${name}`)

/**
 * @param {Page} page
 * @param {Awaited<ReturnType<typeof servePage>>} site
 * @param {string} fragment
 */
async function visit(page, { url, fetched }, fragment) {
  await page.goto(`${url}/#${encodeURIComponent(fragment)}`)
  await page.waitForFunction(() => document.title.startsWith('Done:'))
  return {
    files: fetched.size,
    bytes: [...fetched.values()].reduce((sum, content) => sum + gzipSync(content).length, 0),
    text: (await page.title()).slice('Done: '.length),
  }
}
