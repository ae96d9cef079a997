// Writes what all pages have in common into each. It happens at build time, so that none of it needs
// a script or shifts the page.
import type { Plugin } from 'vite'
import { HOME, PAGES, type Page } from './pages.js'

const POLICY =
  "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; " +
  "object-src 'none'; base-uri 'none'; form-action 'none'"
/** An invitation may name any server. All code still comes from the page's origin. */
const ANY_SERVER = "; connect-src 'self' http: https:"
const BRAND = '<img src="/icon.svg" alt="" width="28" height="28">Cipherloom'
const STYLES = ['theme', 'frame', 'controls', 'widgets']

export const fileOf = ({ folder }: Page) => `${folder}index.html`

/** What the package carries for `cipherloom serve`: the pages that need no demo service. */
export const PACKAGED_PAGES = PAGES.filter(({ server }) => server === 'anywhere')
export const ALL_PAGES = [HOME, ...PAGES]

/** Replaces each comment of the form `<!-- site:NAME -->`. Only the `built` pages get links. */
export const siteFrame = (built: readonly Page[]): Plugin => ({
  name: 'site-frame',
  transformIndexHtml: {
    // Vite then bundles the styles and makes addresses relative, as for the page's own markup.
    order: 'pre',
    handler(html, { path }) {
      const page = built.find((each) => `/${fileOf(each)}` === path)
      if (!page) throw new Error(`${path} is not listed in web/pages.ts.`)
      return Object.entries(partsOf(page, built)).reduce((text, [name, part]) => {
        const slot = `<!-- site:${name} -->`
        if (!text.includes(slot)) throw new Error(`${path} lacks ${slot}.`)
        return text.replace(slot, () => part)
      }, html)
    },
  },
})

function partsOf(page: Page, built: readonly Page[]): Record<string, string> {
  const common = {
    head: headOf(page),
    header: built.includes(HOME)
      ? headerOf(page)
      : `<header class="masthead"><a href="./">${BRAND}</a></header>`,
    footer: "<p>Cipherloom's code is unaudited.</p>",
  }
  if (page !== HOME) return { ...common, notices: noticesOf(page) }
  return {
    ...common,
    'served-pages': cardsOf(PAGES.filter(({ server }) => server)),
    'static-pages': cardsOf(PAGES.filter(({ server }) => !server)),
  }
}

function headOf({ folder, title, summary, server }: Page): string {
  // Vite links styles that pages share after a page's own, where they would override it. With an
  // address for each page, they keep their place.
  const styles = STYLES.map((name) => `/shared/${name}.css?page=${folder.slice(0, -1)}`)
  const policy = POLICY + (server === 'anywhere' ? ANY_SERVER : '')
  return `<meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta name="color-scheme" content="light dark">
    <meta name="referrer" content="no-referrer">
    <meta name="description" content="${summary}">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <title>${title} · Cipherloom</title>
    <link rel="icon" href="/icon.svg">
    ${styles.map((href) => `<link rel="stylesheet" href="${href}">`).join('')}`
}

function headerOf(current: Page): string {
  const root = current === HOME ? './' : '../'
  const link = (page: Page, content: string) =>
    `<a href="${root}${page.folder}"${page === current ? ' aria-current="page"' : ''}>${content}</a>`
  return `<header class="masthead">
      ${link(HOME, BRAND)}
      <nav aria-label="Pages">${PAGES.map((page) => link(page, page.name)).join(' ')}</nav>
    </header>`
}

/** web/shared/server.ts shows the second notice. */
function noticesOf({ server }: Page): string {
  const noScript = '<noscript><p class="alert">This page needs JavaScript.</p></noscript>'
  if (!server) return noScript
  const start =
    'run <code>npm start</code> in a clone of Cipherloom, and open the address that it prints'
  const [title, advice] =
    server === 'anywhere'
      ? [
          'A new study needs a server',
          `This site has no study server. You can take part in any study from here. To create one, give the address of a server
          that runs <code>cipherloom serve</code>, or ${start}.`,
        ]
      : [
          'This page needs a server',
          `The service that it calls doesn't answer here. To try it, ${start}.
          The <a href="../playground/">playground</a> works without one.`,
        ]
  return `${noScript}
      <section id="no-server" class="card remote" role="alert" aria-labelledby="no-server-title" hidden>
        <h2 id="no-server-title">${title}</h2>
        <p>${advice}</p>
      </section>`
}

function cardsOf(pages: readonly Page[]): string {
  const cards = pages.map(
    ({ folder, title, summary }) =>
      `<li class="card"><a href="./${folder}">${title}</a><p class="note">${summary}</p></li>`,
  )
  return `<ul class="pages">${cards.join('')}</ul>`
}
