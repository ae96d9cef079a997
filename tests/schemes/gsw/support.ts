import * as gsw from 'cipherloom/gsw'

export const SHIELD = { parameters: 'SHIELD', insecure: true } as const
/** Its products are four times faster than the default's. */
export const QUICK = { base: 256 } as const

export async function setUp(options?: gsw.ContextOptions) {
  const context = await gsw.createContext(options)
  return { context, evaluator: context.evaluator(), ...(await context.generateKeys()) }
}
