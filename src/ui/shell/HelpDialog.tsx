import { Dialog } from '../parts/Dialog';
import { COMMANDS } from '../state/commands';

const GROUPS = [...new Set(COMMANDS.map(({ group }) => group))];

export function HelpDialog() {
  return (
    <Dialog title="Keyboard" size="wide">
      <div className="help">
        {GROUPS.map((group) => (
          <section key={group}>
            <h3>{group}</h3>
            <dl>
              {COMMANDS.filter((command) => command.group === group).map(({ key, label }) => (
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
