// The exact product, which the approximate multipliers are measured against.
module full_multiplier #(
    parameter int WIDTH = 12
) (
    input  logic [  WIDTH-1:0] a_i,
    input  logic [  WIDTH-1:0] b_i,
    output logic [2*WIDTH-1:0] product_o
);
  assign product_o = (2 * WIDTH)'(a_i) * (2 * WIDTH)'(b_i);
endmodule
