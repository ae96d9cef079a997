// The list of pages, from which the build takes its inputs and every page its header.
import type { Plugin } from 'vite'

const PAGES = [
  { folder: '', name: 'Inference' },
  { folder: 'playground/', name: 'Playground' },
  { folder: 'mail/', name: 'Mail' },
  { folder: 'lookup/', name: 'Lookup' },
  { folder: 'study/', name: 'Studies' },
  { folder: 'lab/', name: 'Error lab' },
  { folder: 'hardware/', name: 'Hardware' },
]

const EMPTY_HEADER = '<header class="brand"></header>'

export const pageFiles = PAGES.map(({ folder }) => `${folder}index.html`)

/** Fills the header at build time, so that it needs no script and never shifts the page. */
export const siteHeader: Plugin = {
  name: 'site-header',
  transformIndexHtml: {
    // Vite then makes the icon's address relative, as it does for the page's own markup.
    order: 'pre',
    handler(html, { path }) {
      if (!html.includes(EMPTY_HEADER)) throw new Error(`${path} lacks ${EMPTY_HEADER}.`)
      return html.replace(EMPTY_HEADER, headerOf(path.slice(1, path.lastIndexOf('/') + 1)))
    },
  },
}

function headerOf(current: string): string {
  const root = current.replace(/[^/]+/g, '..') || './'
  const links = PAGES.map(({ folder, name }) => {
    const mark = folder === current ? ' aria-current="page"' : ''
    return `<a href="${root}${folder}"${mark}>${name}</a>`
  })
  return `<header class="brand">
      <img src="/icon.svg" alt="" width="28" height="28">Cipherloom
      <nav aria-label="Pages">${links.join(' ')}</nav>
    </header>`
}
