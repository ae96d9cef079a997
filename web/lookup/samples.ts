/** Fiction. The example keywords in index.html and search-demo.ts are chosen for these. */
export const SAMPLES = [
  `Invoice 117
Forty tins of red paint for the lighthouse, and one very long ladder. Payment is due on Friday.`,
  `The keeper's diary
Fog again. A puffin has moved into the lighthouse and won't discuss the rent. I have named her Beatrix.`,
  `Invoice 118
Repair of the ferry's bell, which rang only on Tuesdays. Paid in full, mostly in herring.`,
  `Plum cake for a storm
Beat butter, sugar and three eggs. Fold in flour and a dozen plums, and bake until the thunder stops.`,
  `A surprise party
The harbour master turns sixty on Friday. Meet behind the ferry at dusk. Bring cake, and tell nobody.`,
]
