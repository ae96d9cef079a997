import { readInvitation } from '../../protocols/statistics/invitation.js'
import { join } from '../../protocols/statistics/join.js'
import type { Participant, Status } from '../../protocols/statistics/party/types.js'
import { type Results, resultsToCsv } from '../../protocols/statistics/study/results.js'
import type { SheetOptions } from '../../protocols/statistics/study/tally.js'
import { invalidArgument } from '../../runtime/arguments.js'
import { CipherloomError } from '../../runtime/errors.js'
import { violation } from '../../schemes/threshold/committee.js'
import { aboutFile, checkNotAnInput, checkWritable, readUserFile, writeUserFile } from '../files.js'
import { type OutputOptions, printNote, printResult } from '../output.js'
import { defaultStatePath, openStateFile } from '../state-file.js'
import { keepResults, keptResults } from './kept-results.js'
import { describeResults } from './text.js'

interface Options extends OutputOptions, SheetOptions {
  readonly state?: string
  readonly fingerprint?: string
  readonly wait: boolean
  readonly close?: boolean
  readonly patience?: number
  readonly output?: string
}

const MOST_NAMES = 10

export async function takePart(
  link: string,
  sheet: string | undefined,
  options: Options,
): Promise<void> {
  const { studyId, index } = readInvitation(link)
  const { output, patience, decimalMark, worksheet } = options
  const statePath = options.state ?? defaultStatePath(`study-${studyId}-${index + 1}.state`)
  if (output !== undefined) {
    if (/\.(xlsx?|ods|json)$/i.test(output))
      throw invalidArgument(`--output writes CSV, so end its name in .csv. For JSON, use --json.`)
    checkNotAnInput(output, [statePath, sheet ?? []].flat())
    await checkWritable(output)
  }
  const patienceMs = patience === undefined ? undefined : Math.ceil(1000 * patience)
  const store = await openStateFile(statePath)
  let party: Participant
  try {
    party = await join(link, { store, patienceMs })
  } catch (error) {
    const isGone =
      error instanceof CipherloomError && (error.isTemporary || error.code === 'NOT_FOUND')
    const kept = isGone && (await keptResults(statePath, studyId))
    if (!kept) throw error
    printNote(
      `${error.message} These are the results that were kept, and nothing was sent or checked.`,
    )
    return giveResults(kept, options)
  }
  if (options.fingerprint !== undefined) await checkFingerprint(party, options.fingerprint)
  if (sheet !== undefined) {
    const { bytes } = await readUserFile(sheet)
    const { notes } = await aboutFile(sheet, () => party.submit(bytes, { decimalMark, worksheet }))
    notes.forEach(printNote)
  }
  printNote(
    `You are ${party.study.names[index]} in "${party.study.title}". Keep ${statePath} until it is done.`,
  )

  const report = reporter()
  const status = await (options.close ? party.closeEarly() : party.advance()).catch((error) => {
    // Waiting outlasts a server that is down.
    if (options.wait && !options.close && error?.code === 'NETWORK_ERROR') return undefined
    throw error
  })
  if (status && !status.results && !options.wait)
    return printResult(options, status, () => describeStatus(party, status))
  if (status?.input === 'none' && !status.results && party.study.minParties === party.study.parties)
    throw invalidArgument("The study can't finish without your sheet. Give it, or use --no-wait.")
  const results = await party.waitForResults({
    onStatus: (now) => describeStatus(party, now).forEach(report),
    onOffline: ({ message }) => report(`${message} Still trying.`),
  })
  await keepResults(statePath, studyId, results).catch(({ message }) => printNote(message))
  await giveResults(results, options)
}

async function giveResults(results: Results, options: Options): Promise<void> {
  if (options.output !== undefined) await writeUserFile(options.output, resultsToCsv(results))
  printResult(options, results, () => describeResults(results))
}

async function checkFingerprint(party: Participant, expected: string): Promise<void> {
  const { fingerprint } = await party.advance()
  if (!fingerprint)
    throw invalidArgument(
      'There is no fingerprint until all parties have enrolled. Try again then.',
    )
  const [ours, theirs] = [fingerprint, expected].map((text) =>
    text.replace(/[\s-]/g, '').toLowerCase(),
  )
  if (ours !== theirs)
    throw violation(
      `The roster's fingerprint is ${asOneWord(fingerprint)}. Don't submit, and tell the others.`,
    )
}

/** It can then be pasted after --fingerprint without quotes. */
const asOneWord = (fingerprint: string): string => fingerprint.replaceAll(' ', '-')

/** Prints each note once. */
function reporter(): (note: string) => void {
  const printed = new Set<string>()
  return (note) => {
    if (!printed.has(note)) printNote(note)
    printed.add(note)
  }
}

function describeStatus(
  { study, index }: Participant,
  { stage, awaited, fingerprint, contributors }: Status,
): string[] {
  const lines = fingerprint
    ? [`Compare the roster's fingerprint with the others: ${asOneWord(fingerprint)}`]
    : []
  if (stage === 'done')
    return contributors.includes(index) ? lines : [...lines, 'The study closed without your input.']
  const more = awaited.length > MOST_NAMES ? ` and ${awaited.length - MOST_NAMES} more` : ''
  const names = awaited
    .slice(0, MOST_NAMES)
    .map((party) =>
      party === index && stage === 'collecting inputs' ? 'your sheet' : study.names[party],
    )
  return [...lines, `The study is ${stage}, and waits for ${names.join(', ')}${more}.`]
}
