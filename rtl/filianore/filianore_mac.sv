// Filianore's multiply-accumulate unit (Bian, figure 3.2): one term of an inner product a cycle.
// A zero takes a cycle like any other secret, since skipping it would show where the zeros are.
module filianore_mac #(
    parameter int WIDTH = 15
) (
    input  logic             clk_i,
    input  logic             first_i,   // This term starts a new sum.
    input  logic [WIDTH-1:0] a_i,
    input  logic [      3:0] secret_i,  // A sign, then a magnitude up to 6.
    output logic [WIDTH-1:0] sum_o      // Of the terms up to the last clock edge.
);
  logic [WIDTH-1:0] product;

  filianore_multiplier #(.WIDTH(WIDTH)) multiplier (
      .a_i,
      .small_i  (secret_i[2:0]),
      .product_o(product)
  );
  signed_accumulator #(.WIDTH(WIDTH)) accumulator (
      .clk_i,
      .first_i,
      .subtract_i(secret_i[3]),
      .term_i    (product),
      .sum_o
  );
endmodule
