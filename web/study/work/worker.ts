// Reading sheets, all cryptography and all traffic happen here, off the page's thread.
import { CipherloomError } from 'cipherloom'
import {
  checkStudy,
  createStudy,
  preview,
  resultsToCsv,
  type SheetOptions,
  type Study,
  templateCsv,
} from 'cipherloom/statistics'
import { expose } from 'comlink'
import type { Invitation } from '../address.js'
import { type News, quietFetch, Session } from './session.js'

/** The page calls the tasks that need it only after `open` has succeeded. */
let session: Session

async function create(server: string, study: Study, page: string | undefined): Promise<string[]> {
  try {
    return (await createStudy(server, study, { page, fetch: quietFetch })).invitations
  } catch (error) {
    // A browser doesn't tell a refusal of this origin from a server that is down.
    const isUnreachable = error instanceof CipherloomError && error.code === 'NETWORK_ERROR'
    if (!isUnreachable || new URL(server).origin === location.origin) throw error
    throw new Error(
      `${server} can't be reached, or doesn't let this page create studies. Its operator must add ${location.origin} to the server's cors option.`,
    )
  }
}

async function open(
  invitation: Invitation,
  backup: Uint8Array | undefined,
  tell: (news: News) => void,
) {
  const [started, opened] = await Session.open(invitation, backup, tell)
  session = started
  return opened
}

const tasks = {
  checkStudy,
  create,
  preview,
  resultsToCsv,
  templateCsv,
  open,
  follow: () => session.follow(),
  submit: (sheet: Uint8Array, options: SheetOptions) => session.submit(sheet, options),
  closeEarly: () => session.closeEarly(),
  backup: () => session.backup(),
  forget: () => session.forget(),
}

export type Tasks = typeof tasks

expose(tasks)
