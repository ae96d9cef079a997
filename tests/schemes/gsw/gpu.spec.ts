// Batches through navigator.gpu, in a Vite build, on Chromium's SwiftShader.
import { resolve } from 'node:path'
import { expect, type Page, test } from '@playwright/test'
import { build, type Rollup } from 'vite'
import { chromiumPath, NO_CHROMIUM } from '../../web/chromium.js'

test.skip(!chromiumPath, NO_CHROMIUM)
test.use({
  launchOptions: {
    executablePath: chromiumPath,
    args: [
      '--enable-unsafe-webgpu',
      '--use-webgpu-adapter=swiftshader',
      '--enable-features=Vulkan',
    ],
  },
})

/** Opens a page that has the module as `gsw`, and lists the text of each script that it fetches. */
async function open(page: Page, alias: Record<string, string> = {}): Promise<string[]> {
  const { output } = (await build({
    configFile: false,
    logLevel: 'warn',
    resolve: { alias },
    build: {
      write: false,
      rollupOptions: { input: 'dist/schemes/gsw/index.js', preserveEntrySignatures: 'strict' },
    },
  })) as Rollup.RollupOutput
  const fetched: string[] = []
  // WebGPU needs a secure context, which localhost is. No request leaves the browser.
  await page.route('**/*', (route) => {
    const chunk = output.find(({ fileName }) => route.request().url().endsWith(fileName))
    if (chunk?.type !== 'chunk') return route.fulfill({ contentType: 'text/html', body: '' })
    fetched.push(chunk.code)
    return route.fulfill({ contentType: 'text/javascript', body: chunk.code })
  })
  await page.goto('http://localhost/')
  await page.evaluate(`import('/${output[0].fileName}').then((gsw) => { globalThis.gsw = gsw })`)
  return fetched
}

/** Who computed each batch of this many selections, and whether it equals the single ones. */
function runBatches(page: Page, size: number, steps: string[]): Promise<string[]> {
  return page.evaluate(
    async ({ size, steps }) => {
      const context = await globalThis.gsw.createContext({ parameters: 'SHIELD', insecure: true })
      const { secretKey } = await context.generateKeys()
      const evaluator = context.evaluator()
      const triple = [
        secretKey.encrypt(1),
        ...[
          [1, 0],
          [0, 1],
        ].map((bits) => secretKey.encryptVector(bits)),
      ]
      const expected = evaluator
        .select(...triple)
        .toBytes()
        .join()
      const outcomes = []
      for (const step of steps) {
        if (step === 'lose the device') {
          const { submit } = GPUQueue.prototype
          const { createCommandEncoder } = GPUDevice.prototype
          GPUDevice.prototype.createCommandEncoder = function () {
            GPUQueue.prototype.submit = (buffers) => {
              submit.call(this.queue, buffers)
              this.destroy()
            }
            return createCommandEncoder.call(this)
          }
        }
        const batch = await evaluator.selectMany(new Array(size).fill(triple))
        outcomes.push(`${evaluator.backend} ${batch.every((x) => x.toBytes().join() === expected)}`)
      }
      return outcomes
    },
    { size, steps },
  )
}

const hasKernels = (scripts: string[]) => scripts.some((code) => code.includes('@compute'))

test('a software adapter is refused, and no kernel is downloaded', async ({ page }) => {
  const messages: string[] = []
  page.on('console', (message) => messages.push(message.text()))
  const fetched = await open(page)
  expect(await runBatches(page, 70, ['run'])).toEqual(['cpu true'])
  expect(messages).toContainEqual(expect.stringContaining('the adapter is software'))
  expect(hasKernels(fetched)).toBe(false)
})

test('when forced it gives the same bytes, until its loss and after', async ({ page }) => {
  const fetched = await open(page, { '#gpu': resolve('tests/support/forced-web-platform.js') })
  const outcomes = await runBatches(page, 2, ['try', 'run', 'lose the device', 'run'])
  expect(outcomes).toEqual(['cpu true', 'gpu true', 'cpu true', 'cpu true'])
  expect(hasKernels(fetched)).toBe(true)
})
