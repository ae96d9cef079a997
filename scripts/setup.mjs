// Brings a checkout up to date: dependencies, the core, dist/ and pages/. Nothing here may import a
// dependency, because it runs before they are installed.
import { chmodSync, rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { buildCore, readCoreOptions } from './build-core.mjs'
import { runAsScript, runNpm, runTool } from './lib/commands.mjs'
import { listFiles, readIfPresent, root, syncFolder, writeIfChanged } from './lib/files.mjs'
import { withLock } from './lib/lock.mjs'
import { makeIfStale } from './lib/stamps.mjs'

/** @param {import('./build-core.mjs').CoreOptions} [options] */
export async function setUp(options) {
  await withLock(join(root, 'build/setup.lock'), async () => {
    await installDependencies()
    await buildCore(options)
    embedVerilog()
    await buildTypeScript()
    await buildStudyPage()
  })
}

async function installDependencies() {
  const wanted = lockedPackages('package-lock.json')
  const installed = lockedPackages('node_modules/.package-lock.json')
  const isMet = Object.entries(wanted).every(
    ([path, { version, optional }]) => !path || optional || installed[path]?.version === version,
  )
  if (isMet && 'node_modules/typescript' in installed) return
  console.error('Installing dependencies')
  // Without --ignore-scripts, npm would run this file again as the `prepare` script.
  const flags = ['--include=dev', '--ignore-scripts', '--no-save', '--no-audit', '--no-fund']
  // An outer `npm install --global` or `npm pack --dry-run` passes its settings down.
  await runNpm(['install', ...flags, '--global=false', '--dry-run=false'])
}

/**
 * @param {string} file
 * @returns {Record<string, { version: string, optional?: boolean }>}
 */
function lockedPackages(file) {
  return JSON.parse(readIfPresent(file)?.toString() ?? '{}').packages ?? {}
}

/** As part of the code, the designs need no bundler to find them. */
function embedVerilog() {
  const files = listFiles('rtl').map((file) => [basename(file), String(readIfPresent(file))])
  const table = JSON.stringify(Object.fromEntries(files))
  writeIfChanged(
    'ts/hardware/generated/rtl.ts',
    `// Written by scripts/setup.mjs.\nexport const RTL_FILES: Record<string, string> = ${table}\n`,
  )
}

function buildTypeScript() {
  const inputs = [...listFiles('ts'), 'tsconfig.json', 'package-lock.json']
  return makeIfStale('dist', { inputs }, async () => {
    console.error('Compiling TypeScript')
    const draft = 'build/dist-draft'
    rmSync(join(root, draft), { recursive: true, force: true })
    // `npm run check` checks the types; leaving that out here halves the wait.
    await runTool('typescript', 'tsc', ['--noCheck', '--outDir', draft])
    syncFolder(draft, 'dist')
    chmodSync(join(root, 'dist/cli/main.js'), 0o755)
  })
}

/** `cipherloom serve` shows it to those who open an invitation. */
function buildStudyPage() {
  const inputs = [...listFiles('dist'), ...listFiles('web'), 'package-lock.json']
  return makeIfStale('pages', { inputs }, async () => {
    console.error('Building the study page')
    const draft = 'build/pages-draft'
    const output = ['--outDir', join(root, draft), '--emptyOutDir', '--logLevel', 'warn']
    await runTool('vite', 'vite', ['build', 'web', '--mode', 'package', ...output])
    syncFolder(draft, 'pages')
  })
}

await runAsScript(import.meta.url, () => setUp(readCoreOptions()))
