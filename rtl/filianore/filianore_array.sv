// Units that share the public operand, one for each column of the secret (Bian, figure 3.3).
module filianore_array #(
    parameter int WIDTH = 15,
    parameter int LANES = 8
) (
    input  logic                   clk_i,
    input  logic                   first_i,
    input  logic [      WIDTH-1:0] a_i,
    input  logic [    LANES*4-1:0] secret_i,  // Lane 0 is in the lowest bits.
    output logic [LANES*WIDTH-1:0] sum_o
);
  for (genvar lane = 0; lane < LANES; lane++) begin : g_lane
    filianore_mac #(.WIDTH(WIDTH)) mac (
        .clk_i,
        .first_i,
        .a_i,
        .secret_i(secret_i[lane*4+:4]),
        .sum_o   (sum_o[lane*WIDTH+:WIDTH])
    );
  end
endmodule
