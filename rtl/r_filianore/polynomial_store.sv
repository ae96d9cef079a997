// A polynomial, of which a butterfly's two coefficients are read and written in one cycle. Their
// indices differ in one bit, so two plain memories do, for indices of even and of odd parity.
module polynomial_store #(
    parameter int LOG_N = 10
) (
    input  logic             clk_i,
    input  logic [LOG_N-1:0] read_low_i,
    input  logic [LOG_N-1:1] read_high_i,
    output logic [     13:0] low_o,           // One clock edge after its index.
    output logic [     13:0] high_o,
    input  logic             write_low_i,
    input  logic             write_high_i,
    input  logic [LOG_N-1:0] low_index_i,
    input  logic [LOG_N-1:1] high_index_i,
    input  logic [     13:0] low_i,
    input  logic [     13:0] high_i
);
  logic low_was_odd_q;

  for (genvar parity = 0; parity < 2; parity++) begin : g_bank
    logic [13:0] words[2**(LOG_N-1)];
    logic [13:0] word_q;
    logic [LOG_N-1:1] read_address, write_address;
    logic has_low;

    assign read_address = ^read_low_i == 1'(parity) ? read_low_i[LOG_N-1:1] : read_high_i;
    assign has_low = ^low_index_i == 1'(parity);
    assign write_address = has_low ? low_index_i[LOG_N-1:1] : high_index_i;
    always_ff @(posedge clk_i) begin
      word_q <= words[read_address];
      if (has_low ? write_low_i : write_high_i) words[write_address] <= has_low ? low_i : high_i;
    end
  end

  always_ff @(posedge clk_i) low_was_odd_q <= ^read_low_i;
  assign low_o  = low_was_odd_q ? g_bank[1].word_q : g_bank[0].word_q;
  assign high_o = low_was_odd_q ? g_bank[0].word_q : g_bank[1].word_q;
endmodule
