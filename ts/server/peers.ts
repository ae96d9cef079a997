// The optional peer dependencies. Bundlers fail on a missing package unless its import stands
// directly in a try block, and Turbopack also needs the comment.
import { CipherloomError } from '../runtime/errors.js'

export async function importPostgres(): Promise<typeof import('pg').default> {
  try {
    return (await import(/* turbopackOptional: true */ 'pg')).default
  } catch (cause) {
    throw explainMissing(cause, 'pg')
  }
}

export async function importQueue(): Promise<
  [typeof import('bullmq'), Pick<typeof import('ioredis'), 'Redis'>]
> {
  try {
    return [
      await import(/* turbopackOptional: true */ 'bullmq'),
      await import(/* turbopackOptional: true */ 'ioredis'),
    ]
  } catch (cause) {
    throw explainMissing(cause, 'bullmq ioredis')
  }
}

function explainMissing(cause: unknown, names: string): unknown {
  if (!(cause as NodeJS.ErrnoException).code?.endsWith('MODULE_NOT_FOUND')) return cause
  const message = `A package is missing. Install it with: npm install ${names}`
  return new CipherloomError('UNSUPPORTED_PLATFORM', message, { cause })
}
