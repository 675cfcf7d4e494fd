// Where other pages can read localStorage, the analyst's name and remembered answers are kept with the encrypted cases.
import type { StorageValue } from 'zustand/middleware';
import { engine } from './engine';
import { usePreferences } from './preferences';

type Preferences = ReturnType<typeof usePreferences.getState>;

/** A preference is private unless it is named here. */
const publicPart = ({ theme, zone, notation }: Preferences) => ({ theme, zone, notation });

function privatePart(preferences: Partial<Preferences>): Partial<Preferences> {
  const shown = publicPart(usePreferences.getState());
  return Object.fromEntries(Object.entries(preferences).filter(([name]) => !(name in shown)));
}

const { persist } = usePreferences;

const storeOnly = (part: (state: Preferences) => Partial<Preferences>): void =>
  persist.setOptions({ partialize: (state) => part(state) as Preferences });

/** What an earlier version left stays where it is, until there is a passphrase to move it under. */
export function hidePrivatePreferences(): void {
  const { storage, name = '' } = persist.getOptions();
  const stored = () => (storage?.getItem(name) as StorageValue<Preferences> | null)?.state;
  storeOnly((state) => ({ ...stored(), ...publicPart(state) }));
}

/** Joins those under the passphrase with any that this tab has, and keeps them there from now on. */
export async function adoptPrivatePreferences(kept: Partial<Preferences> = {}): Promise<void> {
  const { name, answers } = usePreferences.getState();
  const older = (kept.answers ?? []).filter(({ header }) => !answers.some((answer) => answer.header === header));
  usePreferences.setState({ ...kept, name: name || (kept.name ?? ''), answers: [...answers, ...older] });
  const keep = (): Promise<void> => engine.keepPreferences(privatePart(usePreferences.getState()));
  await keep();
  storeOnly(publicPart);
  usePreferences.setState({});
  // A storage that fails is reported by the case's next save.
  usePreferences.subscribe(() => void keep().catch(() => undefined));
}
