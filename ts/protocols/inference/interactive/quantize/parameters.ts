// Chooses the secret scales, and rounds the model's numbers to them.
import { fanInOf } from '../../../../runtime/convolution.js'
import { CipherloomError } from '../../../../runtime/errors.js'
import type { Parameters, StepOf } from '../network.js'
import type { Calibration } from './calibrate.js'
import type { Layout } from './layout.js'
import type { ScaleClass } from './scale-class.js'
import type { Duty, Tensor } from './step-list.js'

type Weighing = Extract<Duty, { kind: 'weights' }>

const NONE: Parameters = { weights: new Int32Array(), biases: new Float64Array() }

export function parametersOf(
  layout: Layout,
  calibration: Calibration,
): { parameters: Parameters[]; outputScale: number } {
  const scales = new Scales(layout, calibration)
  const parameters = layout.network.steps.map(() => NONE)
  for (const duty of layout.duties) {
    if (duty.kind === 'fit') continue
    const scale = scales.of(duty.result)
    if (duty.kind === 'bound') {
      // The scale has made room for a bound that matters, so one past the bits changes no value.
      const half = 2 ** (duty.result.bits - 1)
      const bound = Math.min(Math.max(Math.round(duty.bound * scale), -half), half - 1)
      parameters[duty.result.id - 1] = { ...NONE, biases: Float64Array.of(bound) }
    } else {
      const [{ weights, biases }, ratio] = [numbersOf(duty), scale / scales.of(duty.source)]
      parameters[duty.result.id - 1] = {
        weights: new Int32Array(weights.map((weight) => Math.round(weight * ratio))),
        biases: biases.map((bias) => Math.round(bias * scale)),
      }
    }
  }
  return { parameters, outputScale: 2 ** Math.round(Math.log2(scales.of(layout.output))) }
}

const numbersOf = ({ layer, result }: Weighing): { weights: Float64Array; biases: Float64Array } =>
  layer ?? { weights: Float64Array.of(1), biases: new Float64Array(result.size) }

class Scales {
  readonly #known = new Map<ScaleClass, number>()

  constructor(
    private readonly layout: Layout,
    private readonly calibration: Calibration,
  ) {}

  /** What the real value 1 is held as. */
  of({ scaleClass, unit }: Tensor): number {
    return unit * this.#ofClass(scaleClass.root)
  }

  #ofClass(root: ScaleClass): number {
    if (root.origin === 'input') return 1
    if (root.origin === 'square') return this.#ofClass(root.parents[0].root) ** 2
    const scale = this.#known.get(root) ?? this.#choose(root)
    this.#known.set(root, scale)
    return scale
  }

  /** The largest at which the values have their room, and the weights keep within their gain. */
  #choose(root: ScaleClass): number {
    const { duties, output, network } = this.layout
    let scale = Number.POSITIVE_INFINITY
    for (const duty of duties) {
      const tensor = duty.kind === 'fit' ? duty.tensor : duty.result
      if (duty.kind === 'bound' || tensor.scaleClass.root !== root) continue
      const most =
        duty.kind === 'fit'
          ? duty.most / this.calibration.roomFor(tensor.real, duty.rectifies)
          : this.#mostForGain(duty)
      if (!(most > 0)) throw notFinite(network.steps[tensor.id - 1].name)
      scale = Math.min(scale, most / tensor.unit)
    }
    // Any scale suits a tensor that is always zero.
    if (scale === Number.POSITIVE_INFINITY) scale = 1
    if (output.scaleClass.root !== root) return scale
    // The client sees this one, so it shows no more than an order of magnitude.
    return 2 ** Math.floor(Math.log2(scale * output.unit)) / output.unit
  }

  #mostForGain(duty: Weighing): number {
    const { shape, gainBits } = this.layout.network.steps[duty.result.id - 1] as StepOf<'linear'>
    const [{ weights, biases }, fanIn, sourceScale] = [
      numbersOf(duty),
      fanInOf(shape),
      this.of(duty.source),
    ]
    const area = biases.length / shape.outputChannels
    let gain = 0
    for (let channel = 0; channel < shape.outputChannels; channel++) {
      const total = weights
        .subarray(channel * fanIn, (channel + 1) * fanIn)
        .reduce((sum, weight) => sum + Math.abs(weight), 0)
      const bias = biases
        .subarray(channel * area, (channel + 1) * area)
        .reduce((most, each) => Math.max(most, Math.abs(each)), 0)
      gain = Math.max(gain, total / sourceScale + bias / 2 ** (duty.source.bits - 1))
    }
    // Rounding adds at most a half to each number, and at most doubles it.
    return (2 ** gainBits - Math.min(fanIn / 2, 2 ** (gainBits - 1)) - 1) / gain
  }
}

function notFinite(name: string): CipherloomError {
  return new CipherloomError(
    'MODEL_TOO_LARGE',
    `The values of ${name} grow past what a number holds. Use a narrower range or fewer squarings.`,
  )
}
