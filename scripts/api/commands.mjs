// The command line and the routes, which later releases must keep as they keep the exports.
import { createCommands } from '../../dist/cli/commands.js'
import { describeRoutes } from '../../dist/server/routes/openapi.js'

/** @typedef {import('commander').Command} Command */

export function reportCommands() {
  return `\n# The command line\n\n${linesOf(createCommands(), '').join('\n')}\n`
}

export function reportRoutes() {
  const paths = /** @type {Record<string, object>} */ (describeRoutes().paths)
  const lines = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}\n`),
  )
  return `\n# The routes\n\n${lines.join('')}`
}

/** @type {(command: Command, parent: string) => string[]} */
function linesOf(command, parent) {
  const name = parent + command.name()
  const flags = command.options.map(({ flags, mandatory, argChoices, defaultValue, envVar }) => {
    const facts = [
      mandatory && 'required',
      argChoices?.join(' | '),
      defaultValue !== undefined && `default ${defaultValue}`,
      envVar,
    ]
    return `  ${[flags, ...facts].filter(Boolean).join(', ')}`
  })
  const below = command.commands.flatMap((each) => linesOf(each, `${name} `))
  return [`${name} ${command.usage()}`, ...flags, ...below]
}
