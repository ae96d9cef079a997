// Gives its input CYCLES clock edges later.
module delay_line #(
    parameter int WIDTH  = 1,
    parameter int CYCLES = 1
) (
    input  logic             clk_i,
    input  logic [WIDTH-1:0] data_i,
    output logic [WIDTH-1:0] data_o
);
  for (genvar stage = 0; stage < CYCLES; stage++) begin : g_stage
    logic [WIDTH-1:0] data_q;
    if (stage == 0) begin : g_first
      always_ff @(posedge clk_i) data_q <= data_i;
    end else begin : g_later
      always_ff @(posedge clk_i) data_q <= g_stage[stage-1].data_q;
    end
  end
  assign data_o = g_stage[CYCLES-1].data_q;
endmodule
