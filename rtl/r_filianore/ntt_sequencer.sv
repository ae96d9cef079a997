// Steps through one command, naming the operands of one operation each cycle. A transform is LOG_N
// layers of butterflies; the inverse, and every other command, ends with a pass over all indices.
// A layer reads nothing that the one before wrote in its last n / 4 cycles, so none has to wait.
module ntt_sequencer #(
    parameter int LOG_N = 10
) (
    input  logic             clk_i,
    input  logic             reset_i,
    input  logic             start_i,
    input  logic             forward_i,       // Read at the start. At most one of the two is set.
    input  logic             inverse_i,
    output logic             active_o,
    output logic             is_butterfly_o,
    output logic [LOG_N-1:0] low_o,           // In a pass, the only index.
    output logic [LOG_N-1:1] high_o,          // Its last bit follows from its parity.
    output logic [LOG_N-1:0] exponent_o,      // The twiddle is this power of the root,
    output logic             negate_o         // or minus that.
);
  localparam logic [3:0] TOP_LAYER = 4'(LOG_N - 1);

  logic is_inverse_q, ends_layer;
  logic [3:0] layer_q;  // A butterfly's indices differ in this bit.
  logic [LOG_N-1:0] step_q, span, offset, group, reversed_group;

  assign span = LOG_N'(1) << layer_q;
  assign offset = step_q & (span - 1'b1);
  assign low_o = is_butterfly_o ? (step_q ^ offset) << 1 | offset : step_q;
  assign high_o = low_o[LOG_N-1:1] | span[LOG_N-1:1];
  assign ends_layer = &step_q[LOG_N-2:0] && (is_butterfly_o || step_q[LOG_N-1]);

  assign group = {1'b1, step_q[LOG_N-2:0]} >> layer_q;
  for (genvar i = 0; i < LOG_N; i++) begin : g_reverse
    assign reversed_group[i] = group[LOG_N-1-i];
  end
  // The root's n-th power is -1, so its power -e is minus its power n - e.
  assign exponent_o = is_inverse_q ? -(offset << (4'(LOG_N) - layer_q)) : reversed_group;
  assign negate_o = is_inverse_q && offset != 0;

  always_ff @(posedge clk_i) begin
    if (reset_i || start_i) begin
      active_o <= !reset_i;
      is_butterfly_o <= forward_i || inverse_i;
      is_inverse_q <= inverse_i;
      layer_q <= forward_i ? TOP_LAYER : '0;
      step_q <= '0;
    end else if (active_o) begin
      step_q <= ends_layer ? '0 : step_q + 1'b1;
      if (ends_layer) begin
        if (!is_butterfly_o || (!is_inverse_q && layer_q == 0)) active_o <= 1'b0;
        else if (!is_inverse_q) layer_q <= layer_q - 1'b1;
        else if (layer_q == TOP_LAYER) is_butterfly_o <= 1'b0;
        else layer_q <= layer_q + 1'b1;
      end
    end
  end
endmodule
