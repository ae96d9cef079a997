const MAX_QUOTED_LENGTH = 60

/** Text from a user's file, made safe for a one-line message. */
export function quote(text: string): string {
  const shown = text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH)}...` : text
  return `"${shown.replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, '?')}"`
}

export function describeShape(shape: readonly number[]): string {
  return `[${shape.join(', ')}]`
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`
}

/** The first few items, and how many more there are. */
export function abridge(items: readonly string[], limit: number, separator = ', '): string {
  const rest = items.length > limit ? ` and ${items.length - limit} more` : ''
  return items.slice(0, limit).join(separator) + rest
}
