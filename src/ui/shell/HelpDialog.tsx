import { Dialog } from '../components/Dialog';
import { COMMAND_GROUPS } from '../state/commands';

export function HelpDialog() {
  return (
    <Dialog title="Keyboard" size="wide">
      <div className="help">
        {Object.entries(COMMAND_GROUPS).map(([group, commands]) => (
          <section key={group}>
            <h3>{group}</h3>
            <dl>
              {commands.map(({ key, label }) => (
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
