import { createStudy } from '../../protocols/statistics/create.js'
import type { TokenOptions } from '../arguments.js'
import { type OutputOptions, printNote, printResult, table } from '../output.js'
import { withProgress } from '../progress.js'
import { readStudyFile } from './study-file.js'

interface Options extends OutputOptions, TokenOptions {
  readonly page?: string
}

export async function create(url: string, path: string, options: Options): Promise<void> {
  const study = await readStudyFile(path)
  const { invitations } = await withProgress((report) => {
    report('Creating the study', 0)
    return createStudy(url, study, { page: options.page, token: options.token })
  })
  if (options.page === undefined)
    printNote(
      'A browser gets the study page from this server, and so trusts its operator. To avoid that, use --page, or join with the command.',
    )
  printResult(options, { invitations }, () => [
    'Send each party its link, and nobody else. The links are kept nowhere.',
    ...table(invitations.map((link, party) => [study.names[party], link])),
  ])
}
