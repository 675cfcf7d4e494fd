import { VERSION } from '../../model/version';
import { formatCount } from '../../model/format';
import { SegmentedControl } from '../components/controls';
import { Dialog } from '../components/Dialog';
import { ZoneSelect } from '../components/ZoneSelect';
import { usePreferences } from '../state/preferences';

const setPreferences = (changes: Partial<ReturnType<typeof usePreferences.getState>>): void =>
  void usePreferences.setState(changes);

export function SettingsDialog() {
  const { name, zone, theme, notation, answers } = usePreferences();
  return (
    <Dialog title="Settings">
      <div className="form">
        <label>
          Your name, for verdicts and ownership
          <input value={name} onChange={({ target }) => setPreferences({ name: target.value })} />
        </label>
        <label>
          Show times in
          <ZoneSelect value={zone} onChange={({ target }) => setPreferences({ zone: target.value })} />
        </label>
        <SegmentedControl
          label="Theme"
          value={theme}
          options={{ system: 'As the system', light: 'Light', dark: 'Dark' }}
          onChange={(value) => setPreferences({ theme: value })}
        />
        <label className="check">
          <input
            type="checkbox"
            checked={notation}
            onChange={({ target }) => setPreferences({ notation: target.checked })}
          />
          Label the graph as the paper does, with t2(3,4)
        </label>
        {answers.length > 0 && (
          <button onClick={() => setPreferences({ answers: [] })}>
            Forget {formatCount(answers.length, 'remembered mapping')}
          </button>
        )}
        <p className="muted">
          Greychain {VERSION}. ATT&amp;CK® ids are © The MITRE Corporation, and used with its permission.
        </p>
      </div>
    </Dialog>
  );
}
