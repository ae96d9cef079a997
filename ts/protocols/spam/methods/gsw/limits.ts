// The limits of SHIELD's filter. docs/shield-filter.md shows what they leave.
export const HASH_BITS = { least: 24, usual: 32, most: 40 } as const
export const MOST_FILTER_WORDS = { clear: 2000, encrypted: 64 } as const
/** What `cipherloom build filter` keeps unless it is told. */
export const USUAL_FILTER_WORDS = { clear: 64, encrypted: 16 } as const
/** Distinct. The longest query is then under 40 MB. */
export const MOST_MAIL_WORDS = 512
/** A mail is padded to whole blocks, so its size shows no finer count. */
export const WORDS_PER_BLOCK = 8
/** Packed and expanded together. A word's selectors take up to 50 MiB. */
export const WORDS_PER_GROUP = 4
