import { readFile } from 'node:fs/promises'
import type { Page } from '@playwright/test'

export const button = (page: Page, name: string | RegExp) =>
  page.getByRole('button', { name, exact: true })

/** Those that say something. */
export const alerts = (page: Page) => page.getByRole('alert').filter({ hasText: /./ })

/** The cells of the table row with that heading. */
export const cells = (page: Page, name: string) =>
  page
    .getByRole('row')
    .filter({ has: page.getByRole('rowheader', { name, exact: true }) })
    .getByRole('cell')

/** The text of the file that the button gives. */
export async function download(page: Page, name: string): Promise<string> {
  const [file] = await Promise.all([page.waitForEvent('download'), button(page, name).click()])
  return readFile(await file.path(), 'utf8')
}
