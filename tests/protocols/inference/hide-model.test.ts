import * as inference from 'cipherloom/inference'
import { describe, expect, test } from 'vitest'
import { squareNetwork } from '../../support/networks.js'
import { runFloat } from '../../support/onnxruntime.js'
import { Random } from '../../support/random.js'
import { bodyOffset } from '../../support/tamper.js'
import { manifestOf, relativeDistance, withClient } from './support.js'

/** A manifest without its service id and its checksum. */
async function publicPartOf(service: inference.InferenceService): Promise<string> {
  const bytes = Buffer.from(await manifestOf(service))
  return bytes.toString('hex', 0, 12) + bytes.toString('hex', bodyOffset(bytes), bytes.length - 4)
}

describe.each([[[10, 3]], [[10, 6, 3]]])(
  'hideModel on dense layers of widths %j',
  async (widths) => {
    // The weights differ in size too, which moves every scale of a model that isn't hidden.
    const models = [0.3, 2].map((size, seed) => squareNetwork(new Random(seed), widths, size))
    const compileBoth = (options: object) =>
      Promise.all(models.map((onnx) => inference.compile(onnx, { range: [0, 1], ...options })))
    const services = await compileBoth({ hideModel: true })

    test('gives two models the same manifest, which exact alone does not', async () => {
      const [first, second] = await Promise.all(services.map(publicPartOf))
      expect(first === second).toBe(true)
      const exposed = await Promise.all((await compileBoth({ exact: true })).map(publicPartOf))
      expect(exposed[0] === exposed[1]).toBe(false)
    })

    test('tells the precision to the owner alone', () => {
      for (const { plan, precision } of services) {
        expect(plan).toMatchObject({ scheme: 'bfv', hidesModel: true, precision: null })
        expect(precision.relativeError).toBeLessThan(0.1)
      }
      expect(services[0].precision).not.toEqual(services[1].precision)
    })

    test.each([0, 1])('leaves the results of model %i exact, in both layouts', async (k) => {
      const inputs = [new Random(5).floats(10, 0, 1), new Array(10).fill(1)]
      const expected = inputs.map((input) => services[k].runInClear(input))
      const reference = await runFloat(models[k], [1, 10], inputs)
      for (const i of [0, 1]) expect(relativeDistance(expected[i], reference[i])).toBeLessThan(0.05)
      await withClient(services[k], async (client) => {
        expect(client.plan).toEqual(services[k].plan)
        for (const layout of ['packed', 'slots'] as const) {
          expect((await client.runBatch(inputs, { layout })).outputs).toEqual(expected)
        }
      })
    })
  },
)
