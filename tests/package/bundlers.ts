// Each bundler with its defaults, on a folder with index.html, main.js and worker.js.
import { copyFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { build, createLogger, createServer, type Logger, preview } from 'vite'

/** To install in the project. Vite is the checkout's. */
export const BUNDLER_PACKAGES = ['webpack@5.113.0', 'esbuild@0.28.2']
export const STRICT = "script-src 'self' 'wasm-unsafe-eval'"
const LOOPBACK = { host: '127.0.0.1', port: 0 }

export interface Bundle {
  readonly outDir: string
  /** Its warnings and errors. */
  readonly complaints: string[]
}

export interface Site {
  readonly url: string
  close(): Promise<void>
}

type Message = { readonly message: string; readonly text: string }

const toolOf = (folder: string, name: string) => createRequire(join(folder, 'main.js'))(name)

function viteLogger(complaints: string[]): Logger {
  const note = (message: string) => void complaints.push(message)
  return { ...createLogger('silent'), warn: note, warnOnce: note, error: note }
}

export async function serveForDevelopment(root: string): Promise<Site & { complaints: string[] }> {
  const complaints: string[] = []
  const customLogger = viteLogger(complaints)
  const server = await (await createServer({ root, customLogger, server: LOOPBACK })).listen()
  return { url: String(server.resolvedUrls?.local[0]), close: () => server.close(), complaints }
}

export async function bundleWithVite(folder: string): Promise<Bundle> {
  const outDir = join(folder, 'vite')
  const complaints: string[] = []
  const customLogger = viteLogger(complaints)
  // Source maps change no code; they tell which modules went into which file.
  const options = { outDir, sourcemap: 'hidden' } as const
  await build({ root: folder, logLevel: 'warn', customLogger, build: options })
  return { outDir, complaints }
}

export async function bundleWithWebpack(folder: string): Promise<Bundle> {
  const outDir = join(folder, 'webpack')
  const stats = await promisify(toolOf(folder, 'webpack'))({
    mode: 'production',
    context: folder,
    entry: './main.js',
    output: { path: outDir },
  })
  copyFileSync(join(folder, 'index.html'), join(outDir, 'index.html'))
  const { errors, warnings } = stats.toJson('errors-warnings')
  const complaints = [...errors, ...warnings].map(({ message }: Message) => message)
  // The core alone passes the 244 KiB from which webpack advises on sizes.
  const isAdvice = (text: string) =>
    /^((asset|entrypoint) size limit|webpack performance)/.test(text)
  return { outDir, complaints: complaints.filter((text) => !isAdvice(text)) }
}

/** Gives its warnings. */
export async function runEsbuild(folder: string, options: object): Promise<string[]> {
  const esbuild = toolOf(folder, 'esbuild')
  const { warnings } = await esbuild
    .build({ absWorkingDir: folder, bundle: true, logLevel: 'silent', ...options })
    .finally(() => esbuild.stop())
  return warnings.map(({ text }: Message) => text)
}

export async function bundleWithEsbuild(folder: string, options = {}): Promise<Bundle> {
  const outDir = join(folder, 'esbuild')
  // It doesn't follow a worker's address, so an application names its workers.
  const entryPoints = ['main.js', 'worker.js']
  const complaints = await runEsbuild(folder, {
    entryPoints,
    format: 'esm',
    outdir: outDir,
    ...options,
  })
  copyFileSync(join(folder, 'index.html'), join(outDir, 'index.html'))
  return { outDir, complaints }
}

/** Serves files as they are, with no isolation headers. */
export async function serveFolder(folder: string, policy: string): Promise<Site> {
  const server = await preview({
    appType: 'mpa',
    build: { outDir: folder },
    preview: { ...LOOPBACK, headers: { 'content-security-policy': policy } },
  })
  return { url: String(server.resolvedUrls?.local[0]), close: () => server.close() }
}
