// Where other pages can read localStorage, the analyst's name and remembered answers are kept with the encrypted cases.
import { engine } from './engine';
import { usePreferences } from './preferences';

type Preferences = ReturnType<typeof usePreferences.getState>;

/** A preference is private unless it is named here. */
const publicPart = ({ theme, zone, notation }: Preferences) => ({ theme, zone, notation });

function privatePart(preferences: Partial<Preferences>): Partial<Preferences> {
  const shown = publicPart(usePreferences.getState());
  return Object.fromEntries(Object.entries(preferences).filter(([name]) => !(name in shown)));
}

/** What an earlier version left stays where it is, until there is a passphrase to move it under. */
function storePublicly(leftBefore: Partial<Preferences> = {}): void {
  usePreferences.persist.setOptions({
    partialize: (state) => ({ ...leftBefore, ...publicPart(state) }) as Preferences,
  });
}

export function hidePrivatePreferences(): void {
  const { name, answers } = usePreferences.getState();
  storePublicly(name || answers.length ? { name, answers } : {});
}

/** Joins those under the passphrase with any that this tab has, and keeps them there from now on. */
export async function adoptPrivatePreferences(kept: Partial<Preferences> = {}): Promise<void> {
  const { name, answers } = usePreferences.getState();
  const older = (kept.answers ?? []).filter(({ header }) => !answers.some((answer) => answer.header === header));
  usePreferences.setState({ ...kept, name: name || (kept.name ?? ''), answers: [...answers, ...older] });
  const keep = (): Promise<void> => engine.keepPreferences(privatePart(usePreferences.getState()));
  await keep();
  storePublicly();
  usePreferences.setState({});
  // A storage that fails is reported by the case's next save.
  usePreferences.subscribe(() => void keep().catch(() => undefined));
}
