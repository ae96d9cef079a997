import { type Command, Option } from 'commander'
import { parsePositive, tokenOption } from '../arguments.js'
import { jsonOption } from '../output.js'

export function addStats(program: Command): void {
  const stats = program.command('stats').description('joint statistics over private spreadsheets')
  addStatsCheck(stats)
  addStatsCreate(stats)
  addStatsJoin(stats)
}

function addStatsCreate(stats: Command): void {
  stats
    .command('create')
    .description('start a study on a server, and print an invitation for each party')
    .argument('<url>', "the server's address")
    .argument('<study>', "the study's definition, a JSON file")
    .option('--page <url>', "make the links open a study page hosted there, not the server's")
    .addOption(tokenOption())
    .addOption(jsonOption())
    .addHelpText('after', '\nExample:\n  cipherloom stats create http://localhost:8080 study.json')
    .action(async (url, study, options) =>
      (await import('./create.js')).create(url, study, options),
    )
}

function addStatsJoin(stats: Command): void {
  const command = stats
    .command('join')
    .description(
      'take part in a study, and wait for its results; run it again to go on after a stop',
    )
    .argument('<invitation>', 'your link, in quotes')
    .argument('[sheet]', 'a CSV, xlsx or ods file; it can also be given on a later run')
    .option('--state <file>', "this party's secrets (default: a file in ~/.local/state/cipherloom)")
    .option('--fingerprint <text>', "send the sheet only if this is the roster's fingerprint")
    .option('--no-wait', 'do what can be done now, print the status and stop')
    .option('--close', 'propose to finish with the inputs that have arrived')
    .option(
      '--patience <seconds>',
      "how long to wait for a party's share before trying others (default: 30)",
      parsePositive,
    )
    .option('-o, --output <file>', 'also write the results as CSV')
  addSheetOptions(command)
    .addOption(jsonOption())
    .addHelpText(
      'after',
      "\nExample:\n  cipherloom stats join 'http://localhost:8080/studies/...' sheet.csv",
    )
    .action(async (link, sheet, options) =>
      (await import('./join.js')).takePart(link, sheet, options),
    )
}

function addStatsCheck(stats: Command): void {
  const command = stats
    .command('check')
    .description('check a sheet against a study and print its own results; nothing is sent')
    .argument('<study>', "the study's definition, a JSON file")
    .argument('<sheet>', 'a CSV, xlsx or ods file')
  addSheetOptions(command)
    .addOption(jsonOption())
    .addHelpText('after', '\nExample:\n  cipherloom stats check study.json sheet.csv')
    .action(async (study, sheet, options) =>
      (await import('./check.js')).check(study, sheet, options),
    )
}

function addSheetOptions(command: Command): Command {
  const mark = new Option('--decimal-mark <mark>', 'for numbers such as 1,234 that read either way')
  return command
    .addOption(mark.choices(['.', ',']))
    .option('--worksheet <name>', 'the worksheet of a workbook')
}
