import type { Core, ElementDefinition, SingularElementArgument } from 'cytoscape';
import { useEffect, useState } from 'react';

/** cytoscape takes about 2 ms to style and measure an element, so a long chain would freeze the page. */
const ELEMENTS_PER_FRAME = 8;
/** A short chain is drawn whole, along with the rest of the screen. */
const MOST_AT_ONCE = 16;
/** cytoscape's code is several times slower the first time that it runs. */
const FIRST_ELEMENTS = 2;

let isWarm = false;

/** Fills a graph from its elements as JSON, cards before their edges. Gives those that it holds so far. */
export function useElements(cy: Core, json: string): SingularElementArgument[] {
  const [added, setAdded] = useState<SingularElementArgument[]>([]);
  useEffect(() => {
    const waiting = JSON.parse(json) as ElementDefinition[];
    let frame = 0;
    function add(count: number): void {
      // Measured now, so that the frame that draws them has less to do.
      cy.add(waiting.splice(0, count)).boundingBox();
      setAdded(cy.elements().toArray());
      if (waiting.length) frame = requestAnimationFrame(() => add(ELEMENTS_PER_FRAME));
    }
    if (isWarm) add(waiting.length <= MOST_AT_ONCE ? waiting.length : 0);
    else add(FIRST_ELEMENTS);
    isWarm = true;
    return () => {
      cancelAnimationFrame(frame);
      cy.elements().remove();
    };
  }, [cy, json]);
  return added;
}
