// What one choice of dropped bits does to each layer, from the analysis and from synthesis.
import { resolveScheme } from 'cipherloom/analysis'
import { getDesign } from 'cipherloom/hardware'
import { Thread } from '../../shared/analysis/thread.js'
import type { Analysis } from '../../shared/analysis/worker.js'
import { createEngine, type Engine } from '../work/engine.js'
import type { Figures } from '../work/worker.js'
import { type Choice, Sweep } from './sweep.js'

/** Each is undefined until it is measured. */
export interface Costs {
  readonly failureRate: number | undefined
  readonly bytes: number | undefined
  readonly gates: number | undefined
  readonly energy: number | undefined
}

export class Layers {
  readonly analyses: Sweep<Analysis>
  readonly syntheses: Sweep<Figures>

  constructor(onChange: () => void) {
    const [theorist, engine] = [new Thread(0), createEngine()]
    const { signal } = new AbortController()
    this.analyses = new Sweep(
      (choice) => theorist.run((tasks) => tasks.analyze(resolveScheme('LP'), choice), signal),
      onChange,
    )
    this.syntheses = new Sweep((choice) => synthesizeDecryptor(engine, choice), onChange)
  }

  focus(choice: Choice | undefined): void {
    this.analyses.focus(choice)
    this.syntheses.focus(choice)
  }

  costsAt(choice: Choice): Costs {
    const [analysis, figures] = [this.analyses.at(choice), this.syntheses.at(choice)]
    return {
      failureRate: analysis?.failureRate,
      bytes: analysis?.ciphertextBytes.approximate,
      gates: figures?.nand2,
      energy: figures?.activity?.togglesPerCycle,
    }
  }
}

function synthesizeDecryptor(engine: Engine, { method, droppedBits }: Choice) {
  const design = getDesign('decryptor-12')
  const parameters = {
    ...design.parameters,
    KEPT: design.parameters.WIDTH - droppedBits,
    ROUND: Number(method === 'round'),
  }
  return engine.call((tasks) => tasks.synthesize({ ...design, parameters }))
}
