// Builds what `npm start` serves: the pages, and a service for each model in web/models.
import { readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { runTool } from './lib/commands.mjs'
import { listFiles, root, syncFolder, writeIfChanged } from './lib/files.mjs'
import { withLock } from './lib/lock.mjs'
import { readMnist } from './lib/mnist.mjs'
import { makeIfStale } from './lib/stamps.mjs'

const PAGES = 'build/web'
const CALIBRATION_DIGITS = 200
const GALLERY_DIGITS = 200

/**
 * Needs dist/ to be up to date.
 * @returns {Promise<{ services: Record<string, Uint8Array>, pages: string }>}
 */
export function buildDemo() {
  return withLock(join(root, 'build/demo.lock'), async () => {
    const common = [...listFiles('dist'), 'package-lock.json', 'scripts/build-demo.mjs']
    /** @type {Record<string, Uint8Array>} */
    const services = {}
    for (const model of listFiles('web/models').filter((file) => file.endsWith('.onnx'))) {
      const name = basename(model, '.onnx')
      const file = `build/services/${name}.loom`
      await makeIfStale(file, { inputs: [...common, model] }, () => compileModel(model, file))
      services[name] = readFileSync(join(root, file))
    }
    await makeIfStale(PAGES, { inputs: [...common, ...listFiles('web')] }, buildPages)
    return { services, pages: PAGES }
  })
}

/**
 * @param {string} model
 * @param {string} file
 */
async function compileModel(model, file) {
  console.error(`Compiling ${model}`)
  const { compile } = await import('cipherloom/inference')
  const samples = readMnist('train', CALIBRATION_DIGITS).map(({ input }) => input)
  const service = await compile(readFileSync(join(root, model)), { range: [0, 1], samples })
  writeIfChanged(file, service.toBytes())
}

async function buildPages() {
  console.error('Building the pages')
  const draft = 'build/web-draft'
  const output = ['--outDir', join(root, draft), '--emptyOutDir']
  await runTool('vite', 'vite', ['build', 'web', ...output, '--logLevel', 'warn'])
  // web/digits/test-digits.ts reads this: for each digit its label, then its pixels.
  const records = readMnist('t10k', GALLERY_DIGITS).flatMap(({ label, pixels }) => [
    label,
    ...pixels,
  ])
  writeIfChanged(`${draft}/test-digits.bin`, Uint8Array.from(records))
  syncFolder(draft, PAGES)
}
