// Approximates x as kept_o << shift_o: KEPT bits from the leading one down. If any are cut off,
// the last kept bit is set, to stand for their average. A value that fits passes unchanged.
module drum_encoder #(
    parameter int WIDTH = 12,
    parameter int KEPT = 9,  // 2 to WIDTH.
    localparam int SHIFT_WIDTH = $clog2(WIDTH - KEPT + 1) + 32'(WIDTH == KEPT)
) (
    input  logic [      WIDTH-1:0] x_i,
    output logic [       KEPT-1:0] kept_o,
    output logic [SHIFT_WIDTH-1:0] shift_o
);
  function automatic logic [SHIFT_WIDTH-1:0] excess_length(input logic [WIDTH-1:0] x);
    excess_length = '0;
    for (int i = KEPT; i < WIDTH; i++) if (x[i]) excess_length = SHIFT_WIDTH'(i - KEPT + 1);
  endfunction

  assign shift_o = excess_length(x_i);
  assign kept_o  = KEPT'(x_i >> shift_o) | KEPT'(shift_o != 0);
endmodule
