// R-Filianore with a controller and memory for three polynomials modulo x^n + 1 and q = 12289.
// A command changes polynomial `select_i`, called p here. It takes these cycles, and five more.
//
//   command_i
//   0  convert        p = p R, the Montgomery form         n
//   1  forward        p = NTT(p), in bit-reversed order    n lg(n) / 2
//   2  inverse        undoes that                          n lg(n) / 2 + n
//   3  multiply       p = p0 p1 / R                        n
//   4  multiply-add   p = p0 p1 / R + p                    n
module r_filianore #(
    parameter int LOG_N = 10  // 5 to 10.
) (
    input  logic             clk_i,
    input  logic             reset_i,
    input  logic [      1:0] select_i,
    // While it is busy, it ignores commands, writes and reads.
    input  logic             start_i,
    input  logic [      2:0] command_i,
    output logic             busy_o,
    input  logic             write_i,
    input  logic [LOG_N-1:0] index_i,
    input  logic [     13:0] data_i,
    output logic [     13:0] data_o      // In [0, q), one clock edge after its index.
);
  localparam logic [2:0] CONVERT = 0, FORWARD = 1, INVERSE = 2, MULTIPLY_ADD = 4;
  localparam int Q = 12289;
  // One cycle reads the memory, and the unit takes three.
  localparam int LATENCY = 4;

  function automatic int power_for_degree(input int root);
    power_for_degree = root;
    for (int i = LOG_N; i < 10; i++) power_for_degree = power_for_degree ** 2 % Q;
  endfunction

  // 7 is NewHope's root of order 2048, and 8778 its inverse. n divides q - 1.
  localparam int ROOT = power_for_degree(7), INVERSE_ROOT = power_for_degree(8778);
  localparam int INVERSE_N = Q - (Q - 1) / 2 ** LOG_N;

  if (LOG_N < 5 || LOG_N > 10) begin : g_check
    $error("LOG_N must be from 5 to 10");
  end

  logic starts, active, is_butterfly, negate, was_butterfly_q, negate_q, writes_pair;
  logic [1:0] select_q;
  logic [2:0] command_q;
  logic [LATENCY-1:0] in_flight_q;
  logic [LOG_N-1:0] low, exponent, result_low;
  logic [LOG_N-1:1] high, result_high;
  logic [3*14-1:0] lows, highs;
  logic [13:0] selected, twiddle, scale, u, x, w, sum, difference;

  assign busy_o = active || in_flight_q != 0;
  assign starts = start_i && !busy_o;

  always_ff @(posedge clk_i) begin
    in_flight_q <= reset_i ? '0 : {in_flight_q[LATENCY-2:0], active};
    if (!busy_o) {select_q, command_q} <= {select_i, command_i};
    {was_butterfly_q, negate_q} <= {is_butterfly, negate};
  end

  ntt_sequencer #(.LOG_N(LOG_N)) sequencer (
      .clk_i,
      .reset_i,
      .start_i       (starts),
      .forward_i     (command_i == FORWARD),
      .inverse_i     (command_i == INVERSE),
      .active_o      (active),
      .is_butterfly_o(is_butterfly),
      .low_o         (low),
      .high_o        (high),
      .exponent_o    (exponent),
      .negate_o      (negate)
  );
  power_table #(.LOG_N(LOG_N), .BASE(ROOT)) twiddles (
      .clk_i,
      .exponent_i(exponent),
      .power_o   (twiddle)
  );
  // Cooley-Tukey butterflies undo only a cyclic transform, so the inverse ends with these factors.
  power_table #(.LOG_N(LOG_N), .BASE(INVERSE_ROOT), .FACTOR(INVERSE_N)) scales (
      .clk_i,
      .exponent_i(low),
      .power_o   (scale)
  );

  for (genvar p = 0; p < 3; p++) begin : g_polynomial
    logic takes_result;
    assign takes_result = in_flight_q[LATENCY-1] && select_q == 2'(p);
    polynomial_store #(.LOG_N(LOG_N)) store (
        .clk_i,
        .read_low_i  (busy_o ? low : index_i),
        .read_high_i (high),
        .low_o       (lows[14*p+:14]),
        .high_o      (highs[14*p+:14]),
        .write_low_i (busy_o ? takes_result : write_i && select_i == 2'(p)),
        .write_high_i(takes_result && writes_pair),
        .low_index_i (busy_o ? result_low : index_i),
        .high_index_i(result_high),
        .low_i       (busy_o ? sum : data_i),
        .high_i      (difference)
    );
  end

  assign selected = lows[14*select_q+:14];
  assign data_o = selected >= 14'(Q) ? selected - 14'(Q) : selected;

  assign u = was_butterfly_q || command_q == MULTIPLY_ADD ? selected : '0;
  assign x = was_butterfly_q ? highs[14*select_q+:14] : command_q <= INVERSE ? selected : lows[13:0];
  assign w = was_butterfly_q ? (negate_q ? 14'(Q) - twiddle : twiddle)
           : command_q == INVERSE ? scale : lows[27:14];

  r_filianore_unit unit (
      .clk_i,
      .mode_i      (was_butterfly_q ? 2'd1 : command_q == CONVERT ? 2'd0 : 2'd2),
      .u_i         (u),
      .x_i         (x),
      .w_i         (w),
      .sum_o       (sum),
      .difference_o(difference)
  );
  delay_line #(.WIDTH(2 * LOG_N), .CYCLES(LATENCY)) beside_unit (
      .clk_i,
      .data_i({is_butterfly, low, high}),
      .data_o({writes_pair, result_low, result_high})
  );
endmodule
