import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'

test.each(readdirSync('docs/examples'))('%s prints what its comments say', (name) => {
  const path = `docs/examples/${name}`
  const promised = [...readFileSync(path, 'utf8').matchAll(/^console\.log\(.*\) \/\/ (.*)$/gm)]
  const printed = execFileSync(process.execPath, [path], { encoding: 'utf8' })
  expect(printed.trimEnd().split('\n')).toEqual(promised.map((match) => match[1]))
})
