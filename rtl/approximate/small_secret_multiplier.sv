// The multiplier for LWE decryption (Bian, figure 4.8). The secret is small enough to need no
// approximation, and only the product modulo 2^WIDTH is wanted.
module small_secret_multiplier #(
    parameter int WIDTH = 12,
    parameter int KEPT = 9,          // 2 to WIDTH, which is exact.
    parameter int SECRET_WIDTH = 5,
    parameter int ROUND = 0          // 1 rounds the low bits away, in place of DRUM.
) (
    input  logic [       WIDTH-1:0] a_i,
    input  logic [SECRET_WIDTH-1:0] b_i,
    output logic [       WIDTH-1:0] product_o
);
  localparam int DROPPED = WIDTH - KEPT;

  logic [KEPT-1:0] a;

  if (ROUND != 0 || DROPPED == 0) begin : g_rounded
    assign a = KEPT'((a_i + (WIDTH'(1) << DROPPED >> 1)) >> DROPPED);
    assign product_o = (WIDTH'(a) * WIDTH'(b_i)) << DROPPED;
  end else begin : g_drum
    logic [$clog2(DROPPED+1)-1:0] shift;
    drum_encoder #(.WIDTH(WIDTH), .KEPT(KEPT)) of_a (.x_i(a_i), .kept_o(a), .shift_o(shift));
    assign product_o = (WIDTH'(a) * WIDTH'(b_i)) << shift;
  end
endmodule
