/** A made-up library in which every gate takes `delay`, whatever it drives. */
export function flatLibrary({ timeUnit = '1ns', delay = 0.25, hasFlipFlop = true } = {}): string {
  const tables = ['cell_rise', 'cell_fall', 'rise_transition', 'fall_transition']
    .map((kind) => `${kind}(flat) { values("${delay}, ${delay}", "${delay}, ${delay}"); }`)
    .join('\n')
  const gate = (name: string, area: number, inputs: string[], logic: string) => `cell(${name}) {
    area : ${area};
    ${inputs.map((pin) => `pin(${pin}) { direction : input; capacitance : 1; }`).join('\n')}
    pin(Y) {
      direction : output;
      function : "${logic}";
      ${inputs.map((pin) => `timing() { related_pin : "${pin}"; ${tables} }`).join('\n')}
    }
  }`
  const flipFlop = `cell(DFF) {
    area : 20;
    ff(IQ, IQN) { clocked_on : "C"; next_state : "D"; }
    pin(C) { direction : input; clock : true; }
    pin(D) { direction : input; }
    pin(Q) { direction : output; function : "IQ"; }
  }`
  return `library(flat) {
    delay_model : table_lookup;
    time_unit : "${timeUnit}";
    capacitive_load_unit(1, ff);
    lu_table_template(flat) {
      variable_1 : input_net_transition;
      variable_2 : total_output_net_capacitance;
      index_1("0, 1000");
      index_2("0, 1000");
    }
    ${gate('INV', 1.5, ['A'], '!A')}
    ${gate('BUF', 2, ['A'], 'A')}
    ${gate('NAND2', 2.25, ['A', 'B'], '!(A&B)')}
    ${hasFlipFlop ? flipFlop : ''}
  }`
}

export const MAC = `module mac #(parameter WIDTH = 16) (
  input clk, input [7:0] a, b, output reg [WIDTH-1:0] sum = 0
);
  always @(posedge clk) sum <= sum + a * b;
endmodule`
