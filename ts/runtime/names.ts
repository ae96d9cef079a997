/** What is left of a name when letter case, spacing and Unicode spelling don't count. */
export function foldName(name: string): string {
  return name
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/[\u2018\u2019]/g, "'")
    .replace(/[\s_]+/g, ' ')
    .trim()
    .toUpperCase()
    .toLowerCase()
}
