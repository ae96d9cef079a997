import type { Option } from 'commander'

/** Quoted text, paths and the file that a message is about come first, so that the user's own words stay as they are. */
const MENTION =
  /"[^"]*"|(?<!\S)\S*[/\\.]\w\S*|(?:^|(?<=^Cannot \w+ ))\S+: |(?:the )?(?<![\w-])(\w+)(?:: (true|\d+|'\w+')(?!\w)|( option\b))?/g

const OTHER_SERVICE =
  /(?<=service of cipherloom\/(inference|lookup|spam)\. )Use that module with it/
const COMMANDS: Record<string, string> = { inference: 'infer', lookup: 'lookup', spam: 'mail' }

/** Rewords a message of the library for a command's user: `hideModel: true` becomes `--hide-model`. */
export function withFlagNames(message: string, flags: readonly Option[]): string {
  const byName = new Map(flags.map((flag) => [flag.attributeName(), flag.long]))
  const advised = message.replace(
    OTHER_SERVICE,
    (_, module) => `Ask it with cipherloom ${COMMANDS[module]}`,
  )
  return advised.replace(MENTION, (whole, name = '', value?: string, suffix?: string) => {
    const flag = byName.get(name)
    if (!flag) return whole
    if (suffix) return flag
    const article = whole.slice(0, whole.indexOf(name))
    if (value) return article + (value === 'true' ? flag : `${flag} ${value.replaceAll("'", '')}`)
    // A name of one word, such as `range`, is plain English too.
    return /[A-Z]/.test(name) ? article + flag : whole
  })
}
