// The demo's lookup table: the scans of an imaginary postal service between the planets.
import { createHash } from 'node:crypto'

/** web/lookup/index.html tells visitors this range. */
const [FIRST_PARCEL, LAST_PARCEL] = [10_000, 29_999]
const MOST_SCANS = 3

const QUALITIES = ['Invisible', 'Singing', 'Clockwork', 'Weightless', 'Bottled', 'Knitted', 'Shy']
const THINGS = ['teapot', 'comet', 'trombone', 'cactus', 'umbrella', 'moonbeam', 'sandwich', 'echo']
const WORLDS = ['Mercury', 'Venus', 'Mars', 'Ceres', 'Europa', 'Titan', 'Miranda', 'Pluto']
const EVENTS = ['Sorted on', 'Delayed on', 'Weighed on', 'Admired on', 'Mislaid on', 'Stamped on']

/**
 * A row for each scan, so most parcels' numbers repeat. A seed always gives the same rows.
 * @param {number} seed
 * @returns {Generator<Record<string, string>>}
 */
export function* generateParcels(seed) {
  for (let parcel = FIRST_PARCEL; parcel <= LAST_PARCEL; parcel++) {
    const draws = [...createHash('sha256').update(`${seed} ${parcel}`).digest()]
    /** @param {number} count At most 256. */
    const below = (count) => (draws.pop() ?? 0) % count
    /** @param {readonly string[]} choices */
    const pick = (choices) => choices[below(choices.length)]

    const contents = `${pick(QUALITIES)} ${pick(THINGS)}`
    let day = below(256)
    for (let scans = 1 + below(MOST_SCANS); scans > 0; scans--) {
      day += 1 + below(30)
      yield {
        Parcel: String(parcel),
        Contents: contents,
        Date: new Date(Date.UTC(2291, 0, day)).toISOString().slice(0, 10),
        Scan: `${pick(EVENTS)} ${pick(WORLDS)}`,
      }
    }
  }
}
