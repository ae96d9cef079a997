// The user's edits, by design. Only changes are stored, so that other files follow the library's.
import { type Design, type DesignName, getDesign } from 'cipherloom/hardware'

const VERSION = 1

const drafts = new Map<DesignName, Design>()
const keyOf = (name: DesignName) => `cipherloom.hardware.${name}`

export function loadDraft(name: DesignName): Design {
  const original = getDesign(name)
  const stored = readStored(name)
  return (
    drafts.get(name) ?? {
      ...original,
      files: overlay(original.files, stored?.files),
      parameters: overlay(original.parameters, stored?.parameters),
    }
  )
}

/** Returns whether the draft will outlast the page: storage may be full or forbidden. */
export function saveDraft(design: Design): boolean {
  drafts.set(design.name, design)
  try {
    if (!isEdited(design)) localStorage.removeItem(keyOf(design.name))
    else
      localStorage.setItem(
        keyOf(design.name),
        JSON.stringify({ version: VERSION, ...editsOf(design) }),
      )
    return true
  } catch {
    return false
  }
}

export function editsOf({ name, files, parameters }: Design) {
  const original = getDesign(name)
  return {
    files: changes(original.files, files),
    parameters: changes(original.parameters, parameters),
  }
}

export function isEdited(design: Design): boolean {
  return Object.values(editsOf(design)).some((edits) => Object.keys(edits).length > 0)
}

export function isSameDesign(one: Design, other: Design): boolean {
  return JSON.stringify(one) === JSON.stringify(other)
}

function readStored(name: DesignName): Partial<Record<string, Record<string, unknown>>> | null {
  try {
    const stored = JSON.parse(localStorage.getItem(keyOf(name)) ?? '{}')
    return stored.version > VERSION ? null : stored
  } catch {
    return null
  }
}

/** Only what the design has, with its type, is taken from storage. */
function overlay<T>(original: Record<string, T>, stored: Record<string, unknown> | undefined) {
  const entries = Object.entries(original).map(([name, value]) => {
    const kept = stored?.[name]
    return [name, typeof kept === typeof value ? (kept as T) : value] as const
  })
  return Object.fromEntries(entries)
}

function changes<T>(original: Record<string, T>, edited: Record<string, T>): Record<string, T> {
  return Object.fromEntries(
    Object.entries(edited).filter(([name, value]) => value !== original[name]),
  )
}
