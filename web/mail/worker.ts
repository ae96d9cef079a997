// The sender's and the recipient's cryptography, off the page's thread. The sender knows only the
// address: all that passes between the two goes through the server.
import * as spam from 'cipherloom/spam'
import { expose } from 'comlink'
import savedFilter from '../models/spam-filter.json'
import { watchedFetch } from '../shared/wire.js'

export interface OpenedMail extends spam.ReceivedMail {
  /** What the same filter gives without encryption. */
  readonly clearScore: number
}

const filter = spam.Filter.fromJSON(savedFilter)
let recipient: spam.Recipient | undefined

const optionsFor = (url: string): spam.ConnectOptions => ({ fetch: watchedFetch(url) })

function openedMailbox(): spam.Recipient {
  if (!recipient) throw new Error('The mailbox is not open. Reload the page.')
  return recipient
}

const tasks = {
  /** Makes new keys unless it is given some. */
  async openMailbox(url: string, keys: Uint8Array | undefined) {
    recipient = await (keys
      ? spam.loadRecipient(url, keys, optionsFor(url))
      : spam.createRecipient(url, optionsFor(url)))
    return { address: recipient.address, keys: recipient.toBytes() }
  },

  closeMailbox: () => recipient?.wipe(),

  readMail: (file: Uint8Array) => spam.readMail(file),

  send: (url: string, address: string, mail: string | Uint8Array) =>
    spam.send(url, address, mail, optionsFor(url)),

  /** The keys come along because a forged score retires them. */
  async receive(): Promise<{ mails: OpenedMail[]; keys: Uint8Array }> {
    const mails = await openedMailbox().receive()
    return {
      mails: mails.map((mail) => ({ ...mail, clearScore: filter.score(mail.text) })),
      keys: openedMailbox().toBytes(),
    }
  },

  acknowledge: (id: string) => openedMailbox().acknowledge([{ id }]),
}

export type Tasks = typeof tasks

expose(tasks)
