import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { DOMParser } from 'linkedom'
import Papa from 'papaparse'
import { afterAll, describe, expect, it } from 'vitest'
import { outputOf, runToEnd } from '../support/processes.js'

const MAIN = resolve('dist/cli/main.js')
const folder = mkdtempSync(join(tmpdir(), 'cipherloom-noise-'))
mkdirSync(join(folder, 'folder.csv'))
afterAll(() => rmSync(folder, { recursive: true }))

const argumentsOf = (command: string) => [MAIN, 'noise', ...command.split(' ')]
const text = (command: string) => outputOf(process.execPath, argumentsOf(command), folder)
const json = async (command: string) => JSON.parse(await text(`${command} --json`))
const read = (name: string) => readFileSync(join(folder, name), 'utf8')
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0)

// The figures for LP, Frodo and GSW come from a separate implementation of the convolution.
describe.concurrent('analysis', () => {
  it.each([
    ['--n 256 --q 4096 --sigma 3.33 --drum 3', 312.92, 0.001112],
    ['--q 2^12 --round 4', 352.14, 0.00371],
    ['--q 0x1000 --rounded', 252.82, 0.0000566],
  ])('gives the known figures for lp %s', async (flags, deviation, failureRate) => {
    const { exact, simulated } = await json(`lp ${flags} --samples 0`)
    expect(exact.deviation).toBeCloseTo(deviation, 1)
    expect(exact.failureRate / failureRate).toBeCloseTo(1, 2)
    expect(simulated).toBeNull()
  })

  it('takes the name of a set in any case', async () => {
    const { exact } = await json('fRODO-ii --samples 0')
    expect(Math.log2(exact.messageFailureRate)).toBeCloseTo(-36.55, 1)
  })

  it.each([
    ['gsw --n 64 --multiplications 2', { n: 64, multiplications: 2, q: 0x7ffe0001 }],
    ['frodo --bits-per-entry 3 --sigma 1', { n: 752, bitsPerEntry: 3, noise: { sigma: 1 } }],
    ['bfv --plain-modulus 257 --weight-bound 5', { plainModulus: 257, weightBound: 5 }],
  ])('overrides the fields in %s', async (command, scheme) => {
    expect(await json(`${command} --samples 0`)).toMatchObject({ scheme })
  })

  it.each([
    ['gsw --search 2^-40 --method drum', { method: 'drum', droppedBits: 19 }],
    ['lp --search 1e-3', { method: 'round', droppedBits: 3 }],
  ])('finds the most droppable bits for %s', async (command, approximation) => {
    expect(await json(`${command} --samples 0`)).toMatchObject({ approximation })
  })

  it('gives no security estimate where no attack works', async () => {
    expect(await text('gsw --n 1 --q 16 --sigma 15 --samples 0')).toContain('no core-SVP estimate')
  })
})

describe.concurrent('simulation', () => {
  it.each(['fast', 'real'])('agrees with the known figures in %s mode', async (mode) => {
    const flags = `--mode ${mode} --samples 2e4 --seed 1 --confidence 0.9999`
    const { simulated } = await json(`lp --drum 4 ${flags}`)
    expect(simulated).toMatchObject({ mode, trials: 20000 })
    expect(simulated.deviation / 449.22).toBeCloseTo(1, 1)
    expect(simulated.failureInterval[0]).toBeLessThan(0.02277)
    expect(simulated.failureInterval[1]).toBeGreaterThan(0.02277)
    // 3.89 standard errors to each side; the default of 95% would give half of that.
    expect(simulated.failureInterval[1] - simulated.failureInterval[0]).toBeCloseTo(0.0082, 2.7)
    expect('wrongDecryptions' in simulated).toBe(mode === 'real')
  })

  it.each(['gsw --round 12', 'frodo', 'newhope', 'bfv'])('covers %s', async (command) => {
    const output = await text(`${command} --samples 3000 --seed 2 --json`)
    const { exact, simulated } = JSON.parse(output)
    expect(simulated.deviation / exact.deviation).toBeCloseTo(1, 1)
    // A typed array would print as an object with the key "0", and NaN or Infinity as null.
    expect(output.match(/"0":|(?<!"search":|"scaled":)null/g)).toBeNull()
  })

  it('states a fresh seed, which repeats the run', async () => {
    const command = 'lp --n 16 --samples 500'
    const [first, second] = await Promise.all([json(command), json(command)])
    expect(second.bins).not.toEqual(first.bins)
    expect(await json(`${command} --seed ${first.seed}`)).toEqual(first)
  })

  it('estimates a rare rate with the error enlarged', async () => {
    const flags = '--scaled --scales 1.25,1.5,1.75,2,2.5 --scaled-samples 4e4 --samples 0 --seed 3'
    const { scaled } = await json(`lp ${flags}`)
    expect(scaled.samples).toHaveLength(5)
    expect(scaled.samples[0]).toMatchObject({ scale: 1.25, trials: 40000 })
    expect(Math.abs(Math.log2(scaled.failureRate / 0.0000498))).toBeLessThan(2)
  })
})

describe.concurrent('text', () => {
  it('sets theory, convolution and simulation side by side', async () => {
    const output = await text('lp --drum 3 --samples 2e4 --seed 7')
    expect(output).toMatch(/Lindner-Peikert bound +7\.0\d+%/)
    expect(output).toMatch(/Convolution +0\.1112%/)
    expect(output).toMatch(/Simulation +0\.\d+% \(\d+ failures\); 95% interval 0\.\d+% to 0\.\d+%/)
    expect(output).toMatch(/20000 trials in fast mode .* seed 7\n/)
    expect(output).toMatch(/Ciphertext +\d+ B, at 9 bits a coefficient/)
    expect(output).toMatch(/Security +\d+ bits .*core-SVP estimate/)
    expect(output).not.toContain('upper bound')
  })

  it('says when a rate is an approximation or only a bound', async () => {
    const output = await text('newhope --round 8 --samples 0')
    expect(output).toContain('Saddlepoint approximation')
    expect(output).not.toContain('Convolution')
    expect(output).toContain('only upper bounds')
  })

  it('has help', async () => {
    expect(await text('--help')).toMatch(/^Usage: cipherloom noise.*FrodoKEM-640.*--json/s)
  })
})

describe.concurrent('files', () => {
  type Row = Record<'least' | 'greatest' | 'probability' | 'count' | 'frequency', number>
  const readRows = (name: string) =>
    Papa.parse<Row>(read(name), { header: true, dynamicTyping: true, skipEmptyLines: true }).data
  const deviationOf = (rows: Row[], weight: 'probability' | 'frequency') =>
    Math.sqrt(sum(rows.map((row) => row[weight] * ((row.least + row.greatest) / 2) ** 2)))
  const readPlot = (name: string) => new DOMParser().parseFromString(read(name), 'image/svg+xml')
  const marks = (name: string, selector: string): Element[] => [
    ...readPlot(name).querySelectorAll(selector),
  ]

  it('writes all three formats from one run', async () => {
    const report = await json('lp --drum 3 --samples 2e4 --seed 4 -o a.json -o a.CSV -o a.svg')
    expect(JSON.parse(read('a.json'))).toEqual(report)

    const rows = readRows('a.CSV')
    expect(sum(rows.map((row) => row.count)) + report.simulated.outsideBins).toBe(20000)
    expect(deviationOf(rows, 'probability') / 312.92).toBeCloseTo(1, 2)
    expect(deviationOf(rows, 'frequency') / 312.92).toBeCloseTo(1, 1)

    expect(read('a.svg')).toMatch(/^<svg [^>]*xmlns="http:\/\/www.w3.org\/2000\/svg"/)
    expect(marks('a.svg', 'text').map((label) => label.textContent)).toEqual(
      expect.arrayContaining([
        'Decryption error',
        'Probability of each value',
        'Simulation, 20000 trials',
        'Convolution',
        'Threshold ±1024',
      ]),
    )
    expect(marks('a.svg', '[aria-label=rule] line')).toHaveLength(2)
    // The tallest bar must reach the top of the curve, whatever the width of the bins.
    const barTops = marks('a.svg', '[aria-label=rect] rect').map((bar) =>
      Number(bar.getAttribute('y')),
    )
    const curve = marks('a.svg', '[aria-label=line] path')[0].getAttribute('d') ?? ''
    const curveTops = [...curve.matchAll(/,([\d.]+)/g)].map((match) => Number(match[1]))
    expect(Math.abs(Math.min(...barTops) - Math.min(...curveTops))).toBeLessThan(60)
  })

  it('tabulates and plots a wide error without a simulation', async () => {
    const { exact } = await json('gsw --drum 19 --samples 0 --log -o b.csv -o b.svg')
    const rows = readRows('b.csv')
    expect(exact.method).toBe('saddlepoint')
    expect(sum(rows.map((row) => row.probability))).toBeCloseTo(1, 6)
    expect(deviationOf(rows, 'probability') / 2.91e7).toBeCloseTo(1, 2)
    expect(rows[0]).toMatchObject({ count: null, frequency: null })
    expect(read('b.svg')).toMatch(/>1e[-−]2\d</)
    expect(read('b.svg')).not.toMatch(/NaN|Simulation/)
  })

  it('says when the threshold is too far away to plot', async () => {
    await text('gsw --samples 100 -o c.svg')
    expect(read('c.svg')).toContain('(off the scale)')
    expect(marks('c.svg', '[aria-label=rule] line')).toHaveLength(0)
  })
})

it.concurrent.each([
  ['kyber', 'Choose from BFV, Frodo'],
  ['lp --multiplications 1', "--multiplications doesn't apply to LP"],
  ['frodo --rounded', 'needs --sigma'],
  ['frodo --q 12289', 'power of two'],
  ['lp --q 2^1.5', 'whole number'],
  ['lp --seed 2^53', 'below 2^53'],
  ['lp --drum 3 --round 3', 'cannot be used with'],
  ['lp --search 2^-40 --round 3', 'cannot be used with'],
  ['lp --round 11', 'from 0 to 10'],
  ['lp --search 40', 'between 0 and 1'],
  ['lp --search 2^-40', 'even when no bit is dropped'],
  ['lp --method drum', 'needs --search'],
  ['lp --scales 2,3,4', 'needs --scaled'],
  ['lp --confidence 95', 'as in 0.99'],
  ['frodo --scaled', 'Gaussian'],
  ['lp --log -o a.csv', 'needs a plot'],
  // With this many trials, a check that came after the work would never be reached.
  ['lp --samples 1e11 -o a.png', '.json, .csv or .svg'],
  ['lp --samples 1e11 -o missing/a.svg', 'Cannot write missing/a.svg'],
  ['lp --samples 1e11 -o folder.csv', 'it is a folder'],
])('fails in one line on %j', async (command, cause) => {
  const { status, stdout, stderr } = await runToEnd(process.execPath, argumentsOf(command), folder)
  expect({ status, stdout }).toEqual({ status: 1, stdout: '' })
  expect(stderr).toMatch(/^error: .+\n$/)
  expect(stderr).toContain(cause)
})
