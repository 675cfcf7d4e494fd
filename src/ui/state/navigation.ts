// Back and Forward move within the app. The browser keeps its history on disk, unencrypted, so it is given only a
// number for each place, and the names and searches stay here.
import { shallow } from 'zustand/shallow';
import { select, useSelection, type Selection } from './selection';

/** A list that is run through with `j` leaves one entry, and not one for each row. */
const HISTORY_DEBOUNCE_MS = 400;

/** What makes a page another page. */
const getPageState = ({ view, pivot, search, show, party, file }: Selection) => ({
  view,
  pivot,
  search,
  show,
  party,
  file,
});
/** What is chosen in a page's list. */
const getItemState = ({ itemId, device, threat, rule }: Selection) => ({ itemId, device, threat, rule });
/** What comes back with a place, but makes no new one. */
const getDetailState = ({ nodeId, alert, diagram, period }: Selection) => ({ nodeId, alert, diagram, period });

const getNavigationState = (selection: Selection) => ({
  ...getPageState(selection),
  ...getItemState(selection),
  ...getDetailState(selection),
});

let caseUrl: string | undefined;

/** So that a reload comes back to this case, or with none to the first screen. */
export function showCaseInUrl(id: string | undefined): void {
  const hash = id === undefined ? '' : `#case=${id}`;
  if (hash !== location.hash) history.replaceState(history.state, '', location.pathname + location.search + hash);
  caseUrl = location.href;
}

/** Records the analyst's way through one case. Returns how to stop. */
export function trackNavigation(): () => void {
  const places = new Map<number, Partial<Selection>>();
  let current = 0;
  let lastEntered = 0;
  let isReturning = false;
  // Entries of an earlier case or page load must not be taken for this one's.
  const pageLoad = Math.random();
  const createHistoryState = (place: number) => ({ pageLoad, place });

  function recordNavigation(selection: Selection, before: Selection): void {
    if (isReturning) return;
    const changesPage = !shallow(getPageState(selection), getPageState(before));
    const movesInList = !shallow(getItemState(selection), getItemState(before));
    const now = performance.now();
    if (changesPage || (movesInList && now - lastEntered > HISTORY_DEBOUNCE_MS))
      history.pushState(createHistoryState(++current), '');
    if (movesInList) lastEntered = now;
    else if (changesPage) lastEntered = 0;
    places.set(current, getNavigationState(selection));
  }
  function onPopState({ state }: PopStateEvent): void {
    const entry = state as ReturnType<typeof createHistoryState> | null;
    // Somebody typed another address.
    if (!entry) return;
    // An older entry may name another case, which a reload would then open.
    history.replaceState(entry, '', caseUrl);
    const place = entry.pageLoad === pageLoad ? places.get(entry.place) : undefined;
    if (!place) return;
    current = entry.place;
    lastEntered = 0;
    isReturning = true;
    select({ ...place, dialog: undefined, played: undefined, isPlaying: false });
    isReturning = false;
  }

  history.replaceState(createHistoryState(current), '');
  places.set(current, getNavigationState(useSelection.getState()));
  const unsubscribe = useSelection.subscribe(recordNavigation);
  addEventListener('popstate', onPopState);
  return () => {
    unsubscribe();
    removeEventListener('popstate', onPopState);
  };
}
