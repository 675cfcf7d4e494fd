import { Dialog } from '../components/Dialog';
import { KEY_COMMANDS } from '../state/commands';

const GROUPS = [...new Set(KEY_COMMANDS.map(({ group }) => group))];

export function HelpDialog() {
  return (
    <Dialog title="Keyboard" size="wide">
      <div className="help">
        {GROUPS.map((group) => (
          <section key={group}>
            <h3>{group}</h3>
            <dl>
              {KEY_COMMANDS.filter((command) => command.group === group).map(({ key, label }) => (
                <div key={key}>
                  <dt>
                    <kbd>{key.replace('Escape', 'Esc')}</kbd>
                  </dt>
                  <dd>{label}</dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
