import { mkdtempSync, realpathSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { root } from '../../scripts/lib/files.mjs'
import { outputOf } from '../support/processes.js'

/** Packs the checkout and installs the tarball in a new project outside it, running no scripts. */
export async function installPacked(): Promise<string> {
  const project = realpathSync(mkdtempSync(join(tmpdir(), 'cipherloom-package-')))
  writeFileSync(join(project, 'package.json'), '{ "private": true, "type": "module" }')
  const pack = ['pack', '--json', '--ignore-scripts', '--pack-destination', project]
  const [{ filename }] = JSON.parse(await outputOf('npm', pack, root))
  const flags = ['--ignore-scripts', '--prefer-offline', '--no-audit', '--no-fund']
  await outputOf('npm', ['install', ...flags, `./${filename}`], project)
  return project
}
