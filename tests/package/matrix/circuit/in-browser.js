// Takes the place of the application's file of this name.
import { hardware } from './library.js'

const COUNTER = `module counter(input clk, input [3:0] step, output reg [3:0] sum);
  always @(posedge clk) sum <= sum + step;
endmodule`

/** The results or their error, as JSON. */
export async function report() {
  try {
    const circuit = await hardware.simulate(COUNTER)
    circuit.set('step', 3)
    circuit.tick(2)
    const { gates } = await hardware.synthesize(COUNTER)
    return JSON.stringify({ sum: Number(circuit.get('sum')), flipFlops: gates.flipFlops })
  } catch (error) {
    return JSON.stringify({ error: `${error.code}: ${error.message}` })
  }
}
