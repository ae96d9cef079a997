// Hashemi, Bahar and Reda, "DRUM: A Dynamic Range Unbiased Multiplier for Approximate
// Applications": both operands are cut to KEPT bits.
module drum_multiplier #(
    parameter int WIDTH = 12,
    parameter int KEPT  = 9
) (
    input  logic [  WIDTH-1:0] a_i,
    input  logic [  WIDTH-1:0] b_i,
    output logic [2*WIDTH-1:0] product_o
);
  localparam int SHIFT_WIDTH = $clog2(WIDTH - KEPT + 1) + 32'(WIDTH == KEPT);

  logic [KEPT-1:0] a, b;
  logic [SHIFT_WIDTH-1:0] a_shift, b_shift;
  logic [SHIFT_WIDTH:0] shift;
  logic [2*KEPT-1:0] product;

  drum_encoder #(.WIDTH(WIDTH), .KEPT(KEPT)) of_a (.x_i(a_i), .kept_o(a), .shift_o(a_shift));
  drum_encoder #(.WIDTH(WIDTH), .KEPT(KEPT)) of_b (.x_i(b_i), .kept_o(b), .shift_o(b_shift));
  full_multiplier #(.WIDTH(KEPT)) multiplier (.a_i(a), .b_i(b), .product_o(product));

  assign shift = {1'b0, a_shift} + {1'b0, b_shift};
  assign product_o = (2 * WIDTH)'(product) << shift;
endmodule
