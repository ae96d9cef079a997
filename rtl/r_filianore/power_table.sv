// FACTOR * BASE^i in Montgomery form, modulo 12289, one clock edge after i.
module power_table #(
    parameter int LOG_N  = 10,
    parameter int BASE   = 7,
    parameter int FACTOR = 1
) (
    input  logic             clk_i,
    input  logic [LOG_N-1:0] exponent_i,
    output logic [     13:0] power_o
);
  localparam int Q = 12289;

  function automatic logic [14*2**LOG_N-1:0] all_powers(input int first);
    int power;
    power = first;
    for (int i = 0; i < 2 ** LOG_N; i++) begin
      all_powers[14*i+:14] = 14'(power);
      power = power * BASE % Q;
    end
  endfunction

  localparam logic [14*2**LOG_N-1:0] POWERS = all_powers(2 ** 18 % Q * FACTOR % Q);
  logic [13:0] rom[2**LOG_N];

  initial for (int i = 0; i < 2 ** LOG_N; i++) rom[i] = POWERS[14*i+:14];
  always_ff @(posedge clk_i) power_o <= rom[exponent_i];
endmodule
