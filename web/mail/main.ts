import { byId, setText } from '../shared/dom.js'
import { RemoteWorker } from '../shared/remote-worker.js'
import { removeMails, showAddress, showMail, verdictOf } from './recipient-view.js'
import { savedKeys, saveKeys } from './saved-keys.js'
import { currentMail, openFile, setUpSender } from './sender-view.js'
import { restartTraffic, showExchange, showLearned } from './server-view.js'
import type { Tasks, WorkerMessage } from './worker.js'

/** Each has a status line and an error line. */
type Pane = 'send' | 'inbox'

const SERVICE = new URL('../inbox', document.baseURI).href

/** Set while the worker holds the mailbox's keys. */
let address: string | undefined
let lastAction = Promise.resolve()

const worker = new RemoteWorker<Tasks>(
  () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
  {
    onMessage: ({ data }: MessageEvent<WorkerMessage>) =>
      data.exchange && showExchange(data.exchange),
    onEnd: () => {
      address = undefined
    },
  },
)

setUpSender((file) =>
  enqueue('send', () => openFile(file, (bytes) => worker.call((tasks) => tasks.readMail(bytes)))),
)
onPress('send', 'send', send)
onPress('check', 'inbox', receive)
onPress('renew', 'inbox', forgetKeys)
if (savedKeys()) enqueue('inbox', receive)

async function send(): Promise<void> {
  const mail = currentMail()
  restartTraffic()
  const to = await openMailbox('send')
  setText('send-status', 'Encrypting and sending…')
  showLearned(to, await worker.call((tasks) => tasks.send(SERVICE, to, mail)))
  setText('send-status', 'Sent. The server has scored and stored it.')
  await attempt('inbox', receive)
}

async function receive(): Promise<void> {
  await openMailbox('inbox')
  setText('inbox-status', 'Fetching and decrypting…')
  const { mails, keys } = await worker.call((tasks) => tasks.receive())
  saveKeys(keys)
  for (const mail of mails) showMail(mail, () => enqueue('inbox', () => acknowledge(mail.id)))
  const news = mails.length === 1 ? `mail: ${verdictOf(mails[0]).toLowerCase()}` : 'mails'
  setText('inbox-status', mails.length > 0 ? `${mails.length} new ${news}.` : 'No new mail.')
}

async function acknowledge(id: string): Promise<void> {
  await openMailbox('inbox')
  await worker.call((tasks) => tasks.acknowledge(id))
  removeMails([id])
  rescueFocus()
  setText('inbox-status', 'The server has deleted the mail.')
}

async function openMailbox(pane: Pane): Promise<string> {
  if (address) return address
  const keys = savedKeys()
  // Saved keys that no longer load must be removable too.
  byId('renew').hidden = !keys
  setText(`${pane}-status`, `${keys ? 'Loading' : 'Making'} the recipient's keys…`)
  const opened = await worker.call((tasks) => tasks.openMailbox(SERVICE, keys))
  saveKeys(opened.keys)
  address = opened.address
  showAddress(address)
  byId('renew').hidden = false
  return address
}

async function forgetKeys(): Promise<void> {
  address = undefined
  saveKeys(undefined)
  showAddress(undefined)
  removeMails()
  byId('renew').hidden = true
  byId('recipient-title').focus()
  await worker.call((tasks) => tasks.closeMailbox())
  setText('inbox-status', 'The keys are forgotten.')
}

/** Removing the pressed button leaves the keyboard at the top of the page. */
function rescueFocus(): void {
  if (document.activeElement === document.body) byId('recipient-title').focus()
}

function onPress(id: string, pane: Pane, action: () => Promise<void>): void {
  const button = byId(id)
  button.addEventListener('click', async () => {
    // Unlike `disabled`, this attribute leaves the keyboard's focus on the button.
    if (button.getAttribute('aria-disabled') === 'true') return
    button.setAttribute('aria-disabled', 'true')
    await enqueue(pane, action)
    button.removeAttribute('aria-disabled')
  })
}

/** Actions run one at a time, so that two can't each make a mailbox. */
function enqueue(pane: Pane, action: () => Promise<void>): Promise<void> {
  lastAction = lastAction.then(() => attempt(pane, action))
  return lastAction
}

async function attempt(pane: Pane, action: () => Promise<void>): Promise<void> {
  setText(`${pane}-status`, '')
  setText(`${pane}-error`, '')
  try {
    await action()
  } catch (error) {
    setText(`${pane}-status`, '')
    setText(`${pane}-error`, error instanceof Error ? error.message : String(error))
  }
}
