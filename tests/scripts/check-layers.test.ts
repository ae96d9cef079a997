import { describe, expect, it } from 'vitest'
import { checkLayers } from '../../scripts/check-layers.mjs'

const check = (sources: Record<string, string>) =>
  checkLayers(new Map(Object.entries(sources)), ['cipherloom', 'cipherloom/bfv'])

describe('the layer check', () => {
  it('accepts imports that point down or stay in their layer', () => {
    expect(
      check({
        'web/page.ts': "import 'cipherloom/bfv'; import './style.css'",
        'ts/index.ts': "export * from './runtime/errors.js'",
        'ts/server/a.ts': "import '../protocols/hosts.js'; import 'node:http'; import 'hono'",
        'ts/runtime/a.ts': "import './b.js' // import '../cli/main.js'",
        'cpp/rlwe/a.cpp': '#include <vector>\n#include "math/a.h"\n#include "b.h"',
        'cpp/rlwe/b.h': '',
        'cpp/math/a.h': '',
      }),
    ).toEqual([])
  })

  it.each([
    "import { a } from '../compiler/a.js'",
    "import type { A } from '../compiler/a.js'",
    "export * from '../compiler/a.js'",
    "const load = () => import('../compiler/a.js')",
    "type A = import('../compiler/a.js').A",
  ])('refuses the upward %s', (text) => {
    expect(check({ 'ts/analysis/a.ts': text })).toEqual([
      'ts/analysis/a.ts imports ../compiler/a.js: ts/compiler/ is a higher layer',
    ])
  })

  it.each(['"rlwe/a.h"', '"../rlwe/a.h"', '<rlwe/a.h>'])(
    'refuses the upward include %s',
    (path) => {
      expect(check({ 'cpp/math/a.cpp': `#include ${path}`, 'cpp/rlwe/a.h': '' })).toEqual([
        expect.stringContaining('cpp/rlwe/ is a higher layer'),
      ])
    },
  )

  it.each([
    ['web/a.ts', '../ts/runtime/errors.js', 'public API only'],
    ['web/a.ts', '../dist/index.js', 'public API only'],
    ['web/a.ts', 'cipherloom/dist/runtime/errors.js', 'public API only'],
    ['web/a.ts', 'cipherloom/server', 'cannot run the server'],
    ['ts/runtime/a.ts', 'cipherloom/bfv', 'by relative path'],
    ['ts/runtime/a.ts', '../../scripts/setup.mjs', 'in no layer'],
    ['ts/cli/a.ts', '../index.js', 'a higher layer'],
    ['ts/server/a.ts', '../protocols/inference/index.js', 'only through'],
    ['ts/schemes/bfv/index.ts', 'node:crypto', 'would load it'],
  ])('refuses %s importing %s', (file, specifier, rule) => {
    expect(check({ [file]: `import '${specifier}'` })).toEqual([expect.stringContaining(rule)])
  })

  it('refuses a folder that is no layer', () => {
    expect(check({ 'ts/utils/a.ts': '' })).toEqual(['ts/utils/a.ts is in no layer'])
  })

  it.each([
    ["import { a } from '../../compiler/a.js'", 1],
    ["import { type A } from '../../formats/a.js'", 1],
    ["import './compile.js'", 1],
    ["import type { A } from '../../compiler/a.js'", 0],
    ["const load = () => import('./compile.js')", 0],
  ])("follows a protocol's client through %s", (text, violations) => {
    expect(
      check({
        'ts/protocols/inference/index.ts': "export * from './client.js'",
        'ts/protocols/inference/client.ts': text,
        'ts/protocols/inference/compile.ts': "import '../../compiler/a.js'",
      }),
    ).toEqual(Array(violations).fill(expect.stringContaining('would load it')))
  })
})
