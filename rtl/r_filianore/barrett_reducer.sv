// Brings 16 bits into [0, 16379], keeping the residue modulo q = 12289. 5 / 2^16 is just under
// 1 / q. Bian's algorithm 3 subtracts the quotient; it must be multiplied by q first.
module barrett_reducer (
    input  logic [15:0] x_i,
    output logic [13:0] reduced_o
);
  logic [13:0] quotient;  // 0 to 4.

  assign quotient  = 14'(((19'(x_i) << 2) + 19'(x_i)) >> 16);
  assign reduced_o = x_i[13:0] - (quotient << 13) - (quotient << 12) - quotient;
endmodule
