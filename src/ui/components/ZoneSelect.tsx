import type { ComponentProps } from 'react';

export function ZoneSelect(props: ComponentProps<'select'>) {
  const { timeZone: local } = Intl.DateTimeFormat().resolvedOptions();
  const chosen = [props.value, props.defaultValue].filter((zone) => typeof zone === 'string');
  return (
    <select {...props}>
      {[...new Set(['UTC', local, ...chosen, ...Intl.supportedValuesOf('timeZone')])].map((zone) => (
        <option key={zone}>{zone}</option>
      ))}
    </select>
  );
}
