import { byId } from '../shared/dom.js'
import { formatCount } from '../shared/format.js'

export const countOf = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`

/** Enter in the form's field presses its button. An example fills the field, and presses it too. */
export function setUpForm(id: string, field: HTMLInputElement): void {
  const form = byId<HTMLFormElement>(id)
  form.addEventListener('submit', (event) => event.preventDefault())
  for (const example of form.querySelectorAll<HTMLButtonElement>('.examples button')) {
    example.addEventListener('click', () => {
      field.value = example.value
      form.querySelector<HTMLElement>('.primary')?.click()
    })
  }
}

/** Goes on after a failure, since stopping early would tell the server which query failed. */
export async function askAll(
  questions: readonly string[],
  ask: (question: string) => Promise<void>,
): Promise<void> {
  const failures: unknown[] = []
  for (const question of questions) await ask(question).catch((error) => failures.push(error))
  if (failures.length > 0) throw failures[0]
}
