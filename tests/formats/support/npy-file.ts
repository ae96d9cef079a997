export interface NpySpec {
  descr: string
  shape: readonly number[]
  data: ArrayBufferView
  fortranOrder?: boolean
  version?: number
}

export function npyFile({ descr, shape, data, fortranOrder, version = 1 }: NpySpec): Buffer {
  const order = fortranOrder ? 'True' : 'False'
  const lengths = shape.length === 1 ? `${shape[0]},` : shape.join(', ')
  const header = `{'descr': '${descr}', 'fortran_order': ${order}, 'shape': (${lengths}), }  \n`
  return Buffer.concat([
    Buffer.from('\x93NUMPY', 'latin1'),
    Buffer.of(version, 0, header.length, 0, ...(version === 1 ? [] : [0, 0])),
    Buffer.from(header),
    new Uint8Array(data.buffer, data.byteOffset, data.byteLength),
  ])
}
