import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { REFERENCE, REPORT, renderApi } from '../../scripts/api/pages.mjs'
import { listFiles } from '../../scripts/lib/files.mjs'

const files = renderApi()
const report = files.get(REPORT) ?? ''

test.each([...files.keys()])('%s matches the source; `npm run api` rewrites it', (file) => {
  expect(readFileSync(file, 'utf8')).toBe(files.get(file))
})

test('the reference has no page of an entry point that is gone', () => {
  expect(listFiles(REFERENCE).filter((file) => !files.has(file))).toEqual([])
})

test('no public type names the core or its memory', () => {
  expect(report).toContain('// names RingContext')
  expect(report.match(/\b(Core|Frame|Resident|Pointer|Handle|ByteReader|Envelope)\b/g)).toBeNull()
})

test('the entry points export just the values that the report has', async () => {
  const sections = report.split('\n# ').filter((each) => each.startsWith('cipherloom'))
  expect(sections.length).toBeGreaterThan(10)
  for (const section of sections) {
    const [specifier] = section.split('\n')
    const values = section.matchAll(/^\/\/ exports (\w+)\n(?:function|const|class) /gm)
    const declared = Array.from(values, ([, name]) => name)
    expect(declared.sort(), specifier).toEqual(Object.keys(await import(specifier)).sort())
  }
})

test('the manual names every flag', () => {
  const manual = ['command-line', 'filters'].map((page) => readFileSync(`docs/${page}.md`, 'utf8'))
  const flags = new Set(report.match(/(?<= )--[a-z-]+/g))
  expect(flags.size).toBeGreaterThan(50)
  const named = new Set(manual.join().match(/--[a-z-]+/g))
  expect([...flags].filter((flag) => !named.has(flag))).toEqual([])
})
