// What a user does on the study page.
import { expect, type Page } from '@playwright/test'
import { button, download } from './find.js'
import { withHosts } from './hosts.js'

/** Each page has a context of its own. No page may throw or break its security policy. */
export const withBrowsers = withHosts.extend<{ newBrowser: () => Promise<Page> }>({
  newBrowser: async ({ browser }, use) => {
    const [pages, faults] = [[] as Page[], [] as string[]]
    await use(async () => {
      const page = await (await browser.newContext()).newPage()
      page.on('pageerror', ({ message }) => faults.push(message))
      page.on('console', (line) => /Content Security/.test(line.text()) && faults.push(line.text()))
      pages.push(page)
      return page
    })
    await Promise.all(pages.map((page) => page.context().close()))
    expect(faults).toEqual([])
  },
})

export function file(name: string, content: string | Uint8Array) {
  return { name, mimeType: 'application/octet-stream', buffer: Buffer.from(content) }
}

export async function pickSheet(page: Page, name: string, content: string | Uint8Array) {
  await expect(page.locator('#drop')).toBeVisible()
  await page.getByLabel('Drop a CSV, xlsx or ods file').setInputFiles(file(name, content))
}

export async function dropSheet(page: Page, name: string, text: string): Promise<void> {
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const transfer = new DataTransfer()
      transfer.items.add(new File([text], name))
      return transfer
    },
    [name, text],
  )
  await page.locator('#drop').dispatchEvent('drop', { dataTransfer })
}

export async function paste(page: Page, site: string, invitation: string): Promise<void> {
  await page.goto(`${site}/study/`)
  await page.getByLabel('Your invitation').fill(invitation)
  await page.keyboard.press('Enter')
}

export async function restore(page: Page, site: string, backup: string): Promise<void> {
  await page.goto(`${site}/study/`)
  await expect(page.getByLabel('Backup file')).toBeVisible()
  await page.getByLabel('Backup file').setInputFiles(file('backup.json', backup))
}

export async function createInvitations(page: Page): Promise<string[]> {
  await button(page, 'Create the invitations').click()
  return (await download(page, 'Download all invitations')).match(/^http.*/gm) ?? []
}
