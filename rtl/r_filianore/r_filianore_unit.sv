// R-Filianore's arithmetic (Bian, figure 3.4), modulo q = 12289 with R = 2^18. Operands and results
// are any 14 bits. It takes an operation each cycle, and answers three clock edges later.
//
//   mode_i            sum_o         difference_o
//   0  convert        x R           0
//   1  butterfly      u + x w / R   u - x w / R
//   2  multiply-add   u + x w / R   0
module r_filianore_unit (
    input  logic        clk_i,
    input  logic [ 1:0] mode_i,
    input  logic [13:0] u_i,
    input  logic [13:0] x_i,
    input  logic [13:0] w_i,
    output logic [13:0] sum_o,
    output logic [13:0] difference_o
);
  localparam logic [1:0] CONVERT = 0, BUTTERFLY = 1;
  localparam logic [13:0] R_SQUARED = 3186;
  localparam logic [15:0] TWICE_Q = 2 * 12289;

  logic converts, is_butterfly;
  logic [27:0] product_q;
  logic [13:0] factor, u, v_d, v_q, sum_d, difference_d;

  assign converts = mode_i == CONVERT;
  assign factor   = converts ? R_SQUARED : w_i;

  delay_line #(.WIDTH(15), .CYCLES(2)) beside_product (
      .clk_i,
      .data_i({mode_i == BUTTERFLY, converts ? 14'd0 : u_i}),
      .data_o({is_butterfly, u})
  );
  montgomery_reducer montgomery (.x_i(product_q), .reduced_o(v_d));
  barrett_reducer of_sum (.x_i(16'(u) + 16'(v_q)), .reduced_o(sum_d));
  // v < 2q, so this is positive, and it is below 2^14 + 2q < 2^16.
  barrett_reducer of_difference (.x_i(16'(u) + TWICE_Q - 16'(v_q)), .reduced_o(difference_d));

  always_ff @(posedge clk_i) begin
    product_q <= 28'(x_i) * 28'(factor);
    v_q <= v_d;
    sum_o <= sum_d;
    difference_o <= is_butterfly ? difference_d : '0;
  end
endmodule
