import { quote } from '../wording.js'
import { invalid } from './failures.js'
import type { Message } from './protobuf.js'

/** Field numbers of NodeProto and AttributeProto in onnx.proto. */
const NODE = { input: 1, output: 2, name: 3, opType: 4, attribute: 5, domain: 7 }
const ATTRIBUTE = {
  name: 1,
  float: 2,
  int: 3,
  string: 4,
  tensor: 5,
  floats: 7,
  ints: 8,
  strings: 9,
}

export function isStandardDomain(domain: string): boolean {
  return domain === '' || domain === 'ai.onnx'
}

/** One operator in the model, with typed access to its attributes. */
export class OnnxNode {
  /** The operator's name, after its domain unless that is the standard one. */
  readonly operator: string
  /** An empty name stands for an optional input that is left out. */
  readonly inputs: readonly string[]
  readonly outputs: readonly string[]
  /** The node's name or else its output's, quoted. */
  readonly name: string
  private readonly attributes: ReadonlyMap<string, Message>

  constructor(proto: Message) {
    const domain = proto.string(NODE.domain)
    const operator = (isStandardDomain(domain) ? '' : `${domain}.`) + proto.string(NODE.opType)
    this.operator = /^[\w.]{1,60}$/.test(operator) ? operator : quote(operator)
    this.inputs = proto.strings(NODE.input)
    this.outputs = proto.strings(NODE.output)
    this.name = quote(proto.string(NODE.name) || (this.outputs[0] ?? ''))
    this.attributes = new Map(
      proto.messages(NODE.attribute).map((item) => [item.string(ATTRIBUTE.name), item]),
    )
  }

  get label(): string {
    return `${this.operator} ${this.name}`
  }

  // Writers that follow proto3 leave out a scalar that is zero, hence the `?? 0`.
  int(name: string): number | undefined {
    const attribute = this.attributes.get(name)
    return attribute && (attribute.number(ATTRIBUTE.int) ?? 0)
  }

  float(name: string): number | undefined {
    const attribute = this.attributes.get(name)
    return attribute && (attribute.number(ATTRIBUTE.float, 'float') ?? 0)
  }

  ints(name: string, limit?: number): number[] | undefined {
    return this.attributes.get(name)?.numbers(ATTRIBUTE.ints, 'int64', limit)
  }

  floats(name: string, limit?: number): number[] | undefined {
    return this.attributes.get(name)?.numbers(ATTRIBUTE.floats, 'float', limit)
  }

  strings(name: string, limit?: number): string[] | undefined {
    return this.attributes.get(name)?.strings(ATTRIBUTE.strings, limit)
  }

  string(name: string): string | undefined {
    return this.attributes.get(name)?.string(ATTRIBUTE.string)
  }

  tensor(name: string): Message | undefined {
    return this.attributes.get(name)?.message(ATTRIBUTE.tensor)
  }
}

/** For use after `??`, where an attribute or an input has no default. */
export function missing(name: string): never {
  throw invalid(`Its ${name} is missing.`)
}
