import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'

test.each(readdirSync('docs/examples'))('%s prints what its comments say', (name) => {
  const path = `docs/examples/${name}`
  const promised = [...readFileSync(path, 'utf8').matchAll(/^console\.log\(.*\) \/\/ (.*)$/gm)]
  const printed = execFileSync(process.execPath, [path], { encoding: 'utf8' })
  expect(printed.trimEnd().split('\n')).toEqual(promised.map((match) => match[1]))
})

test.each(['bfv', 'ckks', 'gsw', 'kem', 'lwe', 'paillier'])(
  'the first example of %s.md runs',
  (name) => {
    const [, input] = /```js\n(.*?)```/s.exec(readFileSync(`docs/${name}.md`, 'utf8')) ?? []
    expect(input).toContain(`cipherloom/${name}`)
    expect(() => execFileSync(process.execPath, ['--input-type=module'], { input })).not.toThrow()
  },
)
