// What one choice of dropped bits does to each layer, from the analysis and from synthesis.
import { resolveScheme } from 'cipherloom/analysis'
import { getDesign } from 'cipherloom/hardware'
import { Thread } from '../../shared/analysis/thread.js'
import type { Analysis } from '../../shared/analysis/worker.js'
import { Engine } from '../work/engine.js'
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
    const [theorist, engine] = [new Thread(0), new Engine()]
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

async function synthesizeDecryptor(engine: Engine, { method, droppedBits }: Choice) {
  const design = getDesign('decryptor-12')
  const parameters = {
    ...design.parameters,
    KEPT: design.parameters.WIDTH - droppedBits,
    ROUND: Number(method === 'round'),
  }
  const answer = await engine.ask((tasks) => tasks.synthesize({ ...design, parameters }))
  if (answer && 'value' in answer) return answer.value
  throw new Error(answer?.message ?? 'Synthesis was cancelled.')
}
