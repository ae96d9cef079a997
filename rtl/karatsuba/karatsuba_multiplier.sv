// Takes a pair each cycle, and gives its product 3 LEVELS + 1 clock edges later. With h = WIDTH / 2,
// x y = 2^(2h) z2 + 2^h (z2 + z0 - (x1 - x0)(y1 - y0)) + z0, for z2 = x1 y1 and z0 = x0 y0.
module karatsuba_multiplier #(
    parameter int WIDTH  = 64,  // A multiple of 2^LEVELS.
    parameter int LEVELS = 1
) (
    input  logic               clk_i,
    input  logic [  WIDTH-1:0] x_i,
    input  logic [  WIDTH-1:0] y_i,
    output logic [2*WIDTH-1:0] product_o
);
  if (LEVELS == 0) begin : g_direct
    always_ff @(posedge clk_i) product_o <= (2 * WIDTH)'(x_i) * (2 * WIDTH)'(y_i);
  end else begin : g_split
    localparam int HALF = WIDTH / 2;

    // The signs are taken out of the differences, so that all three products are of HALF bits.
    logic [HALF:0] x_difference, y_difference;
    logic [3*HALF-1:0] xs_q, ys_q;
    logic [WIDTH-1:0] z0, z2, crossed;
    logic [WIDTH:0] middle_q;  // x1 y0 + x0 y1.
    logic [2*WIDTH-1:0] outer_q;
    logic subtracts;

    function automatic logic [HALF-1:0] magnitude(input logic [HALF:0] difference);
      magnitude = (difference[HALF-1:0] ^ {HALF{difference[HALF]}}) + HALF'(difference[HALF]);
    endfunction

    assign x_difference = {1'b0, x_i[WIDTH-1:HALF]} - {1'b0, x_i[HALF-1:0]};
    assign y_difference = {1'b0, y_i[WIDTH-1:HALF]} - {1'b0, y_i[HALF-1:0]};

    for (genvar part = 0; part < 3; part++) begin : g_part
      logic [WIDTH-1:0] product;
      karatsuba_multiplier #(.WIDTH(HALF), .LEVELS(LEVELS - 1)) multiplier (
          .clk_i,
          .x_i      (xs_q[part*HALF+:HALF]),
          .y_i      (ys_q[part*HALF+:HALF]),
          .product_o(product)
      );
    end
    assign {z0, z2, crossed} = {g_part[0].product, g_part[1].product, g_part[2].product};

    delay_line #(.CYCLES(3 * LEVELS - 1)) sign (
        .clk_i,
        .data_i(x_difference[HALF] == y_difference[HALF]),
        .data_o(subtracts)
    );

    always_ff @(posedge clk_i) begin
      xs_q <= {magnitude(x_difference), x_i};
      ys_q <= {magnitude(y_difference), y_i};
      middle_q <= {1'b0, z2} + {1'b0, z0} + ({1'b0, crossed} ^ {(WIDTH + 1) {subtracts}})
          + (WIDTH + 1)'(subtracts);
      outer_q <= {z2, z0};
      product_o <= {outer_q[2*WIDTH-1:HALF] + (3 * HALF)'(middle_q), outer_q[HALF-1:0]};
    end
  end
endmodule
