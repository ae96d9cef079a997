import { CipherloomError } from '../../runtime/errors.js'

export const MOST_MAIL_BYTES = 16 * 2 ** 20
/** Of MIME parts within parts. */
export const MOST_DEPTH = 32
export const MOST_PARTS = 10_000

export function mailTooLarge(): CipherloomError {
  const message = `A mail may have at most ${MOST_MAIL_BYTES / 2 ** 20} MiB. Remove its attachments.`
  return new CipherloomError('LIMIT_EXCEEDED', message)
}
