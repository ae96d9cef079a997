import * as inference from 'cipherloom/inference'
import { createServer } from 'cipherloom/server'
import { expect } from 'vitest'
import { loadHost } from '../../../ts/protocols/hosts.js'

export const SCHEMES = ['bfv', 'ckks'] as const
type Scheme = (typeof SCHEMES)[number]

/** Serves the service on loopback for the length of `use`. */
export async function withClient<Result>(
  service: inference.InferenceService,
  use: (client: inference.Client, url: string) => Promise<Result>,
  options?: inference.ConnectOptions,
): Promise<Result> {
  const server = await createServer({ services: { model: service }, workers: 1 })
  try {
    const url = `${await server.listen(0)}/model`
    const client = await inference.connect(url, options)
    const result = await use(client, url)
    await client.close()
    return result
  } finally {
    await server.close()
  }
}

/** The largest difference between two outputs. */
export function distance(output: readonly number[], expected: readonly number[]): number {
  expect(output).toHaveLength(expected.length)
  return Math.max(...expected.map((value, k) => Math.abs(value - output[k])))
}

/** The same, as a share of the largest expected value. */
export function relativeDistance(output: readonly number[], expected: readonly number[]): number {
  return distance(output, expected) / Math.max(...expected.map(Math.abs))
}

/** Compiles a model, and checks that it got the scheme that a test is about. */
export async function compileFor(
  scheme: Scheme,
  onnx: Uint8Array,
  options: inference.CompileOptions,
): Promise<inference.InferenceService> {
  const service = await inference.compile(onnx, { ...options, exact: scheme === 'bfv' })
  expect(service.plan.scheme).toBe(scheme)
  return service
}

/** BFV's output is exactly the one in the clear, and CKKS's is near it. */
export function expectAsInClear(
  service: inference.InferenceService,
  input: inference.Input,
  output: readonly number[],
): void {
  const expected = service.runInClear(input)
  if (service.plan.scheme === 'bfv') expect(output).toEqual(expected)
  else expect(distance(output, expected)).toBeLessThan(4 * service.precision.maxError)
}

/** The bytes that a server tells its clients. */
export async function manifestOf(service: inference.InferenceService): Promise<Uint8Array> {
  return (await loadHost(service.toBytes())).manifest
}
