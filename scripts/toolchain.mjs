// Finds a working Emscripten, or installs one in a cache outside the checkout.
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { findProgram, run, runAsScript } from './lib/commands.mjs'
import {
  cacheFolder,
  findConda,
  install,
  installFromConda,
  isInstalled,
  withCache,
} from './lib/tool-cache.mjs'

const EMSCRIPTEN_VERSION = '4.0.9'
// conda-forge's Emscripten comes with a Binaryen that is too old to link at -O2.
const BINARYEN_VERSION = '121'
const EMSDK_REPOSITORY = 'https://github.com/emscripten-core/emsdk.git'

/** @typedef {{ compiler: string, env: NodeJS.ProcessEnv }} Toolchain */

/** @type {Promise<Toolchain> | undefined} */
let found

/** @returns {Promise<Toolchain>} */
export function findToolchain() {
  found ??= findOwnToolchain().then((own) => own ?? withCache(findOrInstallInCache))
  return found
}

/**
 * Runs em++ in the checkout.
 * @param {Toolchain} toolchain
 * @param {readonly string[]} args
 */
export function runCompiler({ compiler, env }, args) {
  return run(compiler, ['-Wno-version-check', ...args], { env })
}

/** @returns {Promise<Toolchain | undefined>} */
async function findOwnToolchain() {
  const { EMSDK } = process.env
  for (const compiler of new Set([EMSDK && emsdkCompiler(EMSDK), findProgram('em++')])) {
    if (!compiler || !existsSync(compiler)) continue
    const toolchain = { compiler, env: process.env }
    if (await canLink(toolchain)) return toolchain
    console.error(`Skipping ${compiler}: it cannot link C++20 with SIMD at -O3`)
  }
  return undefined
}

/** @returns {Promise<Toolchain>} */
async function findOrInstallInCache() {
  const cache = cacheFolder()
  const emscripten = join(cache, `emscripten-${EMSCRIPTEN_VERSION}`)
  const binaryen = join(cache, `binaryen-${BINARYEN_VERSION}`)
  const emsdk = join(cache, `emsdk-${EMSCRIPTEN_VERSION}`)
  const conda = findConda()
  const fromConda = {
    compiler: join(emscripten, 'bin', 'em++'),
    env: { ...process.env, EM_BINARYEN_ROOT: binaryen, EM_CACHE: join(cache, 'em-cache') },
  }
  if (isInstalled(emscripten) && isInstalled(binaryen)) return fromConda
  if (conda && !isInstalled(emsdk)) {
    await installFromConda(conda, emscripten, `emscripten=${EMSCRIPTEN_VERSION}`)
    await installFromConda(conda, binaryen, `binaryen=${BINARYEN_VERSION}`)
    return fromConda
  }
  await installEmsdk(emsdk)
  return { compiler: emsdkCompiler(emsdk), env: process.env }
}

/** @param {string} folder */
function installEmsdk(folder) {
  return install(folder, async () => {
    try {
      const tag = ['--depth', '1', '--branch', EMSCRIPTEN_VERSION]
      await run('git', ['clone', ...tag, EMSDK_REPOSITORY, folder])
      await run(join(folder, 'emsdk'), ['install', EMSCRIPTEN_VERSION])
      await run(join(folder, 'emsdk'), ['activate', EMSCRIPTEN_VERSION])
    } catch (cause) {
      const advice = 'Put em++ 4 or later on PATH, set EMSDK, or install micromamba, mamba or conda'
      throw new Error(`Found no Emscripten and could not download emsdk. ${advice}.`, { cause })
    }
  })
}

/** @param {string} emsdk */
const emsdkCompiler = (emsdk) => join(emsdk, 'upstream', 'emscripten', 'em++')

const PROBE = `#include <bit>
#include <span>
#include <wasm_simd128.h>
static_assert(__clang_major__ >= 17);
__attribute__((export_name("probe"))) int probe(int x) {
  return wasm_i32x4_extract_lane(wasm_i32x4_splat(std::bit_cast<int>(x)), 0);
}
`

/**
 * Version numbers don't tell whether Emscripten and its Binaryen work together; a link does.
 * @param {Toolchain} toolchain
 */
async function canLink({ compiler, env }) {
  const folder = mkdtempSync(join(tmpdir(), 'cipherloom-probe-'))
  const flags = ['-std=c++20', '-O3', '-msimd128', '-sSTANDALONE_WASM', '--no-entry']
  try {
    writeFileSync(join(folder, 'probe.cpp'), PROBE)
    const options = { cwd: folder, env, stdio: /** @type {const} */ ('ignore') }
    await run(compiler, [...flags, 'probe.cpp', '-o', 'probe.wasm'], options)
    return true
  } catch {
    return false
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}

await runAsScript(import.meta.url, async () => console.log((await findToolchain()).compiler))
