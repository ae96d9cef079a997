// Multiplies by 0 to 6 with one adder, modulo 2^WIDTH. Frodo's secrets never exceed 6.
module filianore_multiplier #(
    parameter int WIDTH = 15
) (
    input  logic [WIDTH-1:0] a_i,
    input  logic [      2:0] small_i,
    output logic [WIDTH-1:0] product_o
);
  logic [WIDTH-1:0] upper, lower;

  // 3 = 2 + 1, 5 = 4 + 1 and 6 = 4 + 2.
  assign upper = small_i[2] ? a_i << 2 : small_i[1] ? a_i << 1 : '0;
  assign lower = small_i[0] ? a_i : &small_i[2:1] ? a_i << 1 : '0;
  assign product_o = upper + lower;
endmodule
