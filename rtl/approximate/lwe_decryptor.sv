// Decrypts one bit from body + <mask, secret> modulo q = 2^WIDTH, in n + 1 cycles: the body comes
// first and is taken exactly, then each coefficient of the mask is approximated and multiplied.
module lwe_decryptor #(
    parameter int WIDTH = 12,
    parameter int KEPT = 9,
    parameter int SECRET_WIDTH = 5,
    parameter int ROUND = 0
) (
    input  logic                  clk_i,
    input  logic                  is_body_i,
    input  logic [     WIDTH-1:0] coefficient_i,
    input  logic [SECRET_WIDTH:0] secret_i,       // A sign, then a magnitude.
    output logic [     WIDTH-1:0] phase_o,
    output logic                  bit_o
);
  logic [WIDTH-1:0] product;

  small_secret_multiplier #(
      .WIDTH(WIDTH),
      .KEPT(KEPT),
      .SECRET_WIDTH(SECRET_WIDTH),
      .ROUND(ROUND)
  ) multiplier (
      .a_i      (coefficient_i),
      .b_i      (secret_i[SECRET_WIDTH-1:0]),
      .product_o(product)
  );
  signed_accumulator #(.WIDTH(WIDTH)) accumulator (
      .clk_i,
      .first_i   (is_body_i),
      .subtract_i(secret_i[SECRET_WIDTH] && !is_body_i),
      .term_i    (is_body_i ? coefficient_i : product),
      .sum_o     (phase_o)
  );

  // round(2 phase / q) mod 2 is 1 from q / 4 up to 3q / 4.
  assign bit_o = ^phase_o[WIDTH-1-:2];
endmodule
