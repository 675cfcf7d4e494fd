/** For a narrow column. Names and addresses that are alike differ at their end, so it is their start that is cut off. */
export function DeviceName({ name, shown = name }: { name: string; shown?: string }) {
  return (
    <span className="device-name" title={name}>
      <bdi>{shown}</bdi>
    </span>
  );
}
