import type { Command } from 'commander'
import { createStudy } from '../protocols/statistics/create.js'
import { type TokenOptions, tokenOption } from './arguments.js'
import { jsonOption, type OutputOptions, printResult, table } from './output.js'
import { readStudyFile } from './stats-check.js'

interface Options extends OutputOptions, TokenOptions {
  readonly page?: string
}

export function addStatsCreate(stats: Command): void {
  stats
    .command('create')
    .description('start a study on a server, and print an invitation for each party')
    .argument('<url>', "the server's address")
    .argument('<study>', "the study's definition, a JSON file")
    .option('--page <url>', "make the links open a study page hosted there, not the server's")
    .addOption(tokenOption())
    .addOption(jsonOption())
    .addHelpText('after', '\nExample:\n  cipherloom stats create http://localhost:8080 study.json')
    .action(create)
}

async function create(url: string, path: string, options: Options): Promise<void> {
  const study = await readStudyFile(path)
  const { invitations } = await createStudy(url, study, {
    page: options.page,
    token: options.token,
  })
  printResult(options, { invitations }, () => [
    'Send each party its link, and nobody else. The links are kept nowhere.',
    ...table(invitations.map((link, party) => [study.names[party], link])),
  ])
}
