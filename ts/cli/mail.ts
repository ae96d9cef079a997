import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import type { Command } from 'commander'
import type { ReceivedMail, Recipient } from '../protocols/spam/index.js'
import { invalidArgument } from '../runtime/arguments.js'
import { equalArrays } from '../runtime/bytes.js'
import { type TokenOptions, tokenOption } from './arguments.js'
import { fileError, readText, writeUserFile } from './files.js'
import { takeOneMail } from './mail-files.js'
import {
  formatBytes,
  jsonOption,
  listPrinter,
  type OutputOptions,
  printNote,
  printResult,
} from './output.js'
import { withProgress } from './progress.js'
import { defaultStatePath, openStateFile } from './state-file.js'

interface Options extends OutputOptions, TokenOptions {
  readonly keys?: string
  readonly filter?: string
  readonly insecure?: boolean
  readonly output?: string
  readonly delete?: boolean
}

const PREVIEW_LENGTH = 200

const loadSpam = () => import('../protocols/spam/index.js')

export function addMail(program: Command): void {
  const mail = program
    .command('mail')
    .description("send and receive mail through a filter that can't read it")
  const add = (name: string, description: string) =>
    mail
      .command(name)
      .description(description)
      .argument('<url>', "the service's address, such as http://localhost:8080/inbox")
      .option('--insecure', 'accept 1024-bit Paillier keys')
      .addOption(tokenOption())
      .addOption(jsonOption())
  const keysOption = [
    '--keys <file>',
    "the recipient's secrets (default: a file in ~/.local/state/cipherloom)",
  ] as const

  add('address', 'print your address, and make and register it if you have none')
    .option(...keysOption)
    .option(
      '--filter <file>',
      'for a service built with --encrypt-filter: what --save-filter wrote',
    )
    .action(printAddress)
  add('send', 'encrypt a mail and send it')
    .argument('<address>', "the recipient's address")
    .argument('[file]', 'an .eml or text file (default: standard input)')
    .action(sendMail)
  add('receive', 'print the mail in your mailbox, with its verdicts')
    .option(...keysOption)
    .option('-o, --output <folder>', 'save each mail there, and then delete it from the server')
    .option('--delete', 'delete the mail from the server once it is printed')
    .action(receiveMail)
}

async function readFilter(file: string) {
  const text = await readText(file)
  let json: unknown
  try {
    json = JSON.parse(text)
  } catch {
    throw invalidArgument(
      `${file} is not a filter. Write one with: build filter --save-filter FILE`,
    )
  }
  return (await loadSpam()).Filter.fromJSON(json)
}

async function openRecipient(
  url: string,
  { keys, insecure, filter, token }: Options,
  mayCreate: boolean,
) {
  const name = createHash('sha256').update(url.replace(/\/+$/, '')).digest('hex').slice(0, 16)
  const path = keys ?? defaultStatePath(`mail-${name}.keys`)
  const [spam, store] = [await loadSpam(), await openStateFile(path)]
  const saved = await store.load()
  if (!saved && !mayCreate)
    throw invalidArgument(`There are no keys in ${path}. Make them with: cipherloom mail address`)
  if (saved && filter !== undefined)
    throw invalidArgument(
      `${path} already holds an address, whose filter can't change. Leave --filter out to print it, or give a new file with --keys.`,
    )
  const own = filter === undefined ? undefined : await readFilter(filter)
  const recipient: Recipient = await (saved
    ? spam.loadRecipient(url, saved, { insecure, token })
    : spam.createRecipient(url, { insecure, token, filter: own }))
  const save = async () => {
    const bytes = recipient.toBytes()
    if (!saved || !equalArrays(saved, bytes)) await store.save(bytes)
  }
  return { recipient, path, save }
}

async function printAddress(url: string, options: Options): Promise<void> {
  const { recipient, path, save } = await withProgress((report) => {
    report('Preparing the keys', 0)
    return openRecipient(url, options, true)
  })
  await save()
  printNote(`The keys are in ${path}. Without them, the mail can't be read.`)
  printResult(options, { address: recipient.address }, () => [recipient.address])
}

async function sendMail(
  url: string,
  address: string,
  file: string | undefined,
  options: Options,
): Promise<void> {
  const isPiped = file === undefined || file === '-'
  const bytes = await takeOneMail(isPiped ? process.stdin : createReadStream(file)).catch(
    (cause) => {
      throw fileError('read', file ?? 'standard input', cause)
    },
  )
  const receipt = await withProgress(async (report) => {
    report('Encrypting and sending', 0)
    return (await loadSpam()).send(url, address, bytes, {
      insecure: options.insecure,
      token: options.token,
    })
  })
  printResult(options, receipt, () => [
    `Sent ${formatBytes(receipt.sealedBytes)} of mail and ${formatBytes(receipt.wordBytes)} of encrypted words.`,
  ])
}

async function receiveMail(url: string, options: Options): Promise<void> {
  const { output } = options
  const { recipient, save } = await openRecipient(url, options, false)
  const printer = listPrinter(options, 'mail')
  // Batch by batch, so that no mailbox is too large to empty.
  for (;;) {
    const mails = await withProgress((report) => {
      report('Receiving', 0)
      return recipient.receive()
    })
    if (mails.length === 0) return printer.end()
    // A forged score retires the key, which the file must remember.
    await save()
    if (output !== undefined) await saveMails(output, mails)
    for (const { file: _, ...mail } of mails)
      await printer.add(mail, () => describe(mail, output === undefined))
    if (output !== undefined || options.delete) await recipient.acknowledge()
  }
}

async function saveMails(folder: string, mails: readonly ReceivedMail[]): Promise<void> {
  for (const { id, spam, file, text } of mails) {
    const within = join(folder, spam ? 'spam' : 'inbox')
    await mkdir(within, { recursive: true, mode: 0o700 }).catch((cause) => {
      throw fileError('write', within, cause)
    })
    await writeUserFile(join(within, `mail-${id}.${file ? 'eml' : 'txt'}`), file ?? text, {
      isSecret: true,
    })
  }
}

/** The text is indented, so that a mail can't pass a line of its own off as a verdict. */
function describe({ label, score, problem, text }: ReceivedMail, isWhole: boolean): string[] {
  const shown = isWhole ? text : text.slice(0, PREVIEW_LENGTH)
  const lines = shown.split(/\r?\n/, isWhole ? undefined : 1)
  return [
    problem ? `No verdict: ${problem}` : `${label}, score ${score}`,
    ...lines.map((line) => `  ${line.split('\t').join('  ')}`),
  ]
}
