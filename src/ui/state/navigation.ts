// Back and Forward move within the app. The browser keeps its history on disk, unencrypted, so it is given only a
// number for each place, and the names and searches stay here.
import { shallow } from 'zustand/shallow';
import { select, useSelection, type Selection } from './selection';

/** A list that is run through with `j` leaves one entry, and not one for each row. */
const SKIMMED_WITHIN = 400;

/** What makes a page another page. */
const pageOf = ({ view, pivot, search, show, party, file }: Selection) => ({ view, pivot, search, show, party, file });
/** What is chosen in a page's list. */
const itemOf = ({ story, device, threat, rule }: Selection) => ({ story, device, threat, rule });
/** What comes back with a place, but makes no new one. */
const detailOf = ({ node, alert, picture, period }: Selection) => ({ node, alert, picture, period });

const placeOf = (selection: Selection) => ({ ...pageOf(selection), ...itemOf(selection), ...detailOf(selection) });

let address: string | undefined;

/** So that a reload comes back to this case, or with none to the first screen. */
export function showCaseInAddress(id: string | undefined): void {
  history.replaceState(history.state, '', id === undefined ? location.pathname + location.search : `#case=${id}`);
  address = location.href;
}

/** Records the analyst's way through one case. Returns how to stop. */
export function followNavigation(): () => void {
  const places = new Map<number, Partial<Selection>>();
  let current = 0;
  let lastEntered = 0;
  let isReturning = false;
  // Entries of an earlier case or page load must not be taken for this one's.
  const visit = Math.random();
  const stateOf = (place: number) => ({ visit, place });

  function record(selection: Selection, before: Selection): void {
    if (isReturning) return;
    const turnsPage = !shallow(pageOf(selection), pageOf(before));
    const movesInList = !shallow(itemOf(selection), itemOf(before));
    const now = performance.now();
    if (turnsPage || (movesInList && now - lastEntered > SKIMMED_WITHIN)) history.pushState(stateOf(++current), '');
    if (movesInList) lastEntered = now;
    else if (turnsPage) lastEntered = 0;
    places.set(current, placeOf(selection));
  }
  function onPopState({ state }: PopStateEvent): void {
    const entry = state as ReturnType<typeof stateOf> | null;
    // Somebody typed another address.
    if (!entry) return;
    // An older entry may name another case, which a reload would then open.
    history.replaceState(entry, '', address);
    const place = entry.visit === visit ? places.get(entry.place) : undefined;
    if (!place) return;
    current = entry.place;
    lastEntered = 0;
    isReturning = true;
    select({ ...place, dialog: undefined, played: undefined, isPlaying: false });
    isReturning = false;
  }

  history.replaceState(stateOf(current), '');
  places.set(current, placeOf(useSelection.getState()));
  const unsubscribe = useSelection.subscribe(record);
  addEventListener('popstate', onPopState);
  return () => {
    unsubscribe();
    removeEventListener('popstate', onPopState);
  };
}
