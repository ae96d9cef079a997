export const SAMPLES: Readonly<Record<string, string>> = {
  Work: `Thursday's review

I think I found the problem: the old build still reads the wrong file. It seems to work now, but I haven't tried it on the test machine.

Could we talk it over on Thursday, perhaps after lunch?

Cheers,
Noor`,

  Prize: `You are our lucky winner!

Dear friend,

You have been selected to receive ONE MILLION DOLLARS in cash, absolutely free and with no obligation.

Simply reply with your name, address and credit card number. This offer is guaranteed for today only!`,

  Trip: `Back from the coast

We got home on Sunday. The weather was awful, but the kids didn't seem to mind, and I finally read that book you kept talking about. You were right about the ending.

Come over some evening and we'll argue about the rest.`,

  HTML: `<h1>Lowest mortgage rates!</h1>
<p>Refinance <b>today</b> and save thousands. Bad credit? You are already approved.</p>
<p><a href="https://loans.example/quote">Click here</a> for your free quote.</p>
<img src="https://loans.example/pixel.gif">`,
}
