import { create } from 'zustand';
import type { MergeChoice, MergeOffer } from '../../worker/api';

export interface PendingMergeOffer {
  offer: MergeOffer;
  answer: (choice: MergeChoice) => void;
}

export const useMergeOffer = create<{ pending?: PendingMergeOffer }>(() => ({}));

/** The engine waits for the analyst's answer. */
export function offerMerge(offer: MergeOffer): Promise<MergeChoice> {
  return new Promise((resolve) => {
    function answer(choice: MergeChoice): void {
      useMergeOffer.setState({ pending: undefined });
      resolve(choice);
    }
    useMergeOffer.setState({ pending: { offer, answer } });
  });
}
