// Adds or subtracts a term each cycle, modulo 2^WIDTH. A term of 0 holds the sum.
module signed_accumulator #(
    parameter int WIDTH = 15
) (
    input  logic             clk_i,
    input  logic             first_i,     // This term starts a new sum.
    input  logic             subtract_i,
    input  logic [WIDTH-1:0] term_i,
    output logic [WIDTH-1:0] sum_o
);
  logic [WIDTH-1:0] sum_d, sum_q;

  // -x = ~x + 1, and the 1 is the adder's carry in.
  assign sum_d = (first_i ? '0 : sum_q) + (term_i ^ {WIDTH{subtract_i}}) + WIDTH'(subtract_i);
  always_ff @(posedge clk_i) sum_q <= sum_d;
  assign sum_o = sum_q;
endmodule
