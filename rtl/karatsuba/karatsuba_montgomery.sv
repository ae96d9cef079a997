// a b / R modulo an odd M, for R = 2^WIDTH and a, b < M (Bian, section 5.4). It takes a pair each
// cycle, and answers 9 LEVELS + 5 clock edges later. M must not change while pairs are under way.
module karatsuba_montgomery #(
    parameter int WIDTH  = 64,
    parameter int LEVELS = $clog2(WIDTH) - 5  // The recursion ends at 32 bits or fewer.
) (
    input  logic             clk_i,
    input  logic             reset_i,
    input  logic [WIDTH-1:0] modulus_i,
    input  logic [WIDTH-1:0] inverse_i,  // -1 / M modulo R.
    input  logic             valid_i,
    input  logic [WIDTH-1:0] a_i,
    input  logic [WIDTH-1:0] b_i,
    output logic             valid_o,
    output logic [WIDTH-1:0] product_o
);
  localparam int MULTIPLY_CYCLES = 3 * LEVELS + 1;
  localparam int LATENCY = 3 * MULTIPLY_CYCLES + 2;

  if (LEVELS < 0 || WIDTH % 2 ** LEVELS != 0) begin : g_check
    $error("WIDTH must be a multiple of 2^LEVELS");
  end

  logic [LATENCY-1:0] valid_q;
  logic [WIDTH-1:0] t_low, t_high, late_t_high, m, mm_high, unused_m_high, unused_mm_low;
  logic [WIDTH:0] u_q;  // Below 2M.
  logic [WIDTH+1:0] excess;
  logic carries, unused_excess;

  karatsuba_multiplier #(.WIDTH(WIDTH), .LEVELS(LEVELS)) for_t (
      .clk_i,
      .x_i      (a_i),
      .y_i      (b_i),
      .product_o({t_high, t_low})
  );
  karatsuba_multiplier #(.WIDTH(WIDTH), .LEVELS(LEVELS)) for_m (
      .clk_i,
      .x_i      (t_low),
      .y_i      (inverse_i),
      .product_o({unused_m_high, m})
  );
  karatsuba_multiplier #(.WIDTH(WIDTH), .LEVELS(LEVELS)) for_mm (
      .clk_i,
      .x_i      (m),
      .y_i      (modulus_i),
      .product_o({mm_high, unused_mm_low})
  );
  // The low halves of T and m M sum to R, unless both are 0.
  delay_line #(.WIDTH(WIDTH + 1), .CYCLES(2 * MULTIPLY_CYCLES)) beside_reduction (
      .clk_i,
      .data_i({t_low != 0, t_high}),
      .data_o({carries, late_t_high})
  );

  assign excess = {1'b0, u_q} - {2'b0, modulus_i};
  assign unused_excess = excess[WIDTH];
  assign valid_o = valid_q[LATENCY-1];

  always_ff @(posedge clk_i) begin
    valid_q <= reset_i ? '0 : {valid_q[LATENCY-2:0], valid_i};
    u_q <= {1'b0, late_t_high} + {1'b0, mm_high} + (WIDTH + 1)'(carries);
    product_o <= excess[WIDTH+1] ? u_q[WIDTH-1:0] : excess[WIDTH-1:0];
  end
endmodule
