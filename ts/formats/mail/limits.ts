export const MOST_MAIL_BYTES = 16 * 2 ** 20
