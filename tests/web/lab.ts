import { readFile } from 'node:fs/promises'
import { expect, type Page } from '@playwright/test'

export const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name })
export const box = (page: Page, name: string) => page.getByRole('spinbutton', { name })
export const alerts = (page: Page) => page.getByRole('alert').filter({ hasText: /./ })
export const bars = (page: Page) => page.locator('#chart .series-bars rect')

/** The cells of the table row with that heading. */
export const cells = (page: Page, name: string) =>
  page
    .getByRole('row')
    .filter({ has: page.getByRole('rowheader', { name, exact: true }) })
    .getByRole('cell')

export async function type(page: Page, name: string, value: string): Promise<void> {
  await box(page, name).fill(value)
  await box(page, name).press('Enter')
}

export async function expectDone(page: Page): Promise<void> {
  await expect(page.getByRole('status')).toHaveText(/Done|Stopped/)
  expect(await alerts(page).allTextContents()).toEqual([])
}

export async function downloaded(page: Page, format: 'SVG' | 'CSV' | 'JSON'): Promise<string> {
  const [file] = await Promise.all([page.waitForEvent('download'), button(page, format).click()])
  return readFile(await file.path(), 'utf8')
}
