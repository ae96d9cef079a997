import { AxeBuilder } from '@axe-core/playwright'
import { expect, type Page, test } from '@playwright/test'
import { type Running, startNode } from '../support/processes.js'

/** Runs what `npm start` runs, for the tests of the calling file. */
export function serveDemo(): { readonly url: string } {
  const demo = { url: '' }
  let server: Running | undefined
  test.beforeAll(async () => {
    test.setTimeout(600_000)
    const env = { ...process.env, PORT: '0' }
    server = await startNode(['scripts/start.mjs'], /running at/, { env })
    demo.url = server.line.slice(server.line.indexOf('http'))
  })
  test.afterAll(() => server?.stop())
  return demo
}

export async function expectAccessible(page: Page): Promise<void> {
  const { violations } = await new AxeBuilder({ page }).analyze()
  expect(violations.map(({ id, nodes }) => [id, nodes.map(({ target }) => target)])).toEqual([])
  await page.screenshot({ path: test.info().outputPath('page.png'), fullPage: true })
}
