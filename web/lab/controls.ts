// The form: a menu for each choice, a slider with a number input for each number, and bit toggles.
import { element } from '../shared/dom.js'
import type { Place } from './address.js'
import {
  type BitsField,
  type ChoiceField,
  FIELDS,
  type Field,
  type NumberField,
  parseValue,
  ruleOf,
  SETTING_NAMES,
} from './fields.js'
import { kindOf, publishedSettings, type SettingName, type Settings } from './settings.js'

type Setter = (name: SettingName, value: string | number) => void

interface Control {
  readonly row: HTMLElement
  show(settings: Settings): void
}

/** Gives the function that makes the controls show a place's settings. */
export function createControls(parent: HTMLElement, set: Setter): (place: Place) => void {
  const controls = SETTING_NAMES.map((name) => {
    const field = FIELDS[name]
    const onlyFor = 'onlyFor' in field ? field.onlyFor : undefined
    return { name, onlyFor, onlyIn: field.onlyIn, ...controlOf(name, field, set) }
  })
  parent.append(...controls.map(({ row }) => row))
  return ({ view, settings }) => {
    const kind = kindOf(settings)
    for (const { name, onlyFor = kind, onlyIn = view.id, row, show } of controls) {
      row.hidden = view.ignores.includes(name) || onlyFor !== kind || onlyIn !== view.id
      show(settings)
    }
  }
}

function controlOf(name: SettingName, field: Field, set: Setter): Control {
  if ('choices' in field) return menu(name, field, set)
  return 'bitCount' in field ? toggles(name, field, set) : slider(name, field, set)
}

function toggles(name: SettingName, { label, bitCount }: BitsField, set: Setter): Control {
  let bits: string[] = []
  const buttons = Array.from({ length: bitCount }, (_, at) => {
    const button = element('button', { type: 'button', ariaLabel: `Bit ${at + 1}` })
    button.addEventListener('click', () => {
      set(name, bits.with(at, bits[at] === '1' ? '0' : '1').join(''))
    })
    return button
  })
  const group = element('div', { className: 'bits' }, ...buttons)
  return {
    row: element('fieldset', { className: 'control' }, element('legend', {}, label), group),
    show(settings) {
      bits = [...String(settings[name])]
      buttons.forEach((button, at) => {
        button.textContent = bits[at]
        button.ariaPressed = String(bits[at] === '1')
      })
    },
  }
}

function menu(name: SettingName, field: ChoiceField, set: Setter): Control {
  const options = Object.entries(field.choices).map(([value, text]) => new Option(text, value))
  const select = element('select', { id: `setting-${name}` }, ...options)
  select.addEventListener('change', () => set(name, select.value))
  return {
    row: rowOf(field.label, select),
    show(settings) {
      select.value = String(settings[name])
    },
  }
}

function slider(name: SettingName, field: NumberField, set: Setter): Control {
  const { label, least, most, step } = field
  const limits = { min: String(least), max: String(most), step: String(step) }
  const box = element('input', { id: `setting-${name}`, type: 'number', ...limits })
  const range = element('input', { type: 'range', ariaLabel: label })
  const problem = element('p', { id: `problem-${name}`, className: 'alert', role: 'alert' })
  box.setAttribute('aria-describedby', problem.id)
  const complain = (text: string) => {
    problem.textContent = text
    box.ariaInvalid = String(text !== '')
  }
  let stops: number[] = []

  range.addEventListener('input', () => set(name, stops[range.valueAsNumber]))
  box.addEventListener('change', () => {
    const value = parseValue(field, box.value)
    if (value === undefined) complain(`${label} must be ${ruleOf(field)}.`)
    else set(name, value)
  })
  return {
    row: rowOf(label, box, range, problem),
    show(settings) {
      const value = Number(settings[name])
      stops = stopsOf(name, field, settings)
      const distances = stops.map((stop) => Math.abs(stop - value))
      range.max = String(stops.length - 1)
      range.valueAsNumber = distances.indexOf(Math.min(...distances))
      // The slider's own value is only a position among the stops.
      range.ariaValueText = box.value = String(value)
      complain('')
    },
  }
}

/** The published value is a stop too, so that the slider can come back to it. */
function stopsOf(name: SettingName, field: NumberField, settings: Settings): number[] {
  const published: Partial<Settings> = publishedSettings(settings.scheme)
  const stops = new Set(field.stops(settings))
  if (name in published) stops.add(Number(published[name]))
  return [...stops].sort((a, b) => a - b)
}

function rowOf(label: string, input: HTMLElement, ...rest: HTMLElement[]): HTMLElement {
  const caption = element('label', { htmlFor: input.id }, label)
  return element('div', { className: 'control' }, caption, input, ...rest)
}
