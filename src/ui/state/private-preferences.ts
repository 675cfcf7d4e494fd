// Where other pages can read localStorage, the analyst's name and remembered answers are kept with the encrypted cases.
import type { StorageValue } from 'zustand/middleware';
import { engine } from './engine';
import { usePreferences } from './preferences';

type Preferences = ReturnType<typeof usePreferences.getState>;

/** A preference is private unless it is named here. */
const pickPublicPreferences = ({ theme, zone, notation }: Preferences) => ({ theme, zone, notation });

function pickPrivatePreferences(preferences: Partial<Preferences>): Partial<Preferences> {
  const shown = pickPublicPreferences(usePreferences.getState());
  return Object.fromEntries(Object.entries(preferences).filter(([name]) => !(name in shown)));
}

const { persist } = usePreferences;

const storeOnly = (pick: (state: Preferences) => Partial<Preferences>): void =>
  persist.setOptions({ partialize: (state) => pick(state) as Preferences });

/** What an earlier version left stays where it is, until there is a passphrase to move it under. */
export function hidePrivatePreferences(): void {
  const { storage, name = '' } = persist.getOptions();
  const readStored = () => (storage?.getItem(name) as StorageValue<Preferences> | null)?.state;
  storeOnly((state) => ({ ...readStored(), ...pickPublicPreferences(state) }));
}

/** Joins those under the passphrase with any that this tab has, and keeps them there from now on. */
export async function adoptPrivatePreferences(saved: Partial<Preferences> = {}): Promise<void> {
  const { name, answers } = usePreferences.getState();
  const older = (saved.answers ?? []).filter(({ header }) => !answers.some((answer) => answer.header === header));
  usePreferences.setState({ ...saved, name: name || (saved.name ?? ''), answers: [...answers, ...older] });
  const save = (): Promise<void> => engine.savePreferences(pickPrivatePreferences(usePreferences.getState()));
  await save();
  storeOnly(pickPublicPreferences);
  usePreferences.setState({});
  // A storage that fails is reported by the case's next save.
  usePreferences.subscribe(() => void save().catch(() => undefined));
}
