// x / 2^18 modulo q = 12289, with no multiplier (Bian, figure 3.5). The result is at most
// (2^28 + (2^18 - 1) q) / 2^18 < 13313.
module montgomery_reducer (
    input  logic [27:0] x_i,
    output logic [13:0] reduced_o
);
  logic [17:0] low, u;

  // u = x * 12287 mod 2^18, where 12287 = 3 * 2^12 - 1 = -1 / q, and then u q = 3 * 2^12 u + u.
  assign low = x_i[17:0];
  assign u = (low << 13) + (low << 12) - low;
  assign reduced_o = 14'((32'(x_i) + (32'(u) << 13) + (32'(u) << 12) + 32'(u)) >> 18);
endmodule
