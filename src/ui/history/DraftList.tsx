import { useQuery } from '@tanstack/react-query';
import { useClock } from '../components/time';
import { parseDraftKey, type DraftOwner } from '../state/draft-keys';
import { dropDrafts, useDrafts } from '../state/drafts';
import { findDraftPlace } from './draft-places';

interface DraftGroup {
  owner: DraftOwner;
  fields: { key: string; label: string; text: string }[];
}

function DraftRow({ owner, fields }: DraftGroup) {
  const place = useQuery({ queryKey: ['draftPlace', owner], queryFn: () => findDraftPlace(owner) }).data;
  const clock = useClock();
  const title = place && clock.localiseTimes(place.title);
  return (
    <li>
      <div>
        {place?.show ? (
          <button className="link" onClick={place.show}>
            {title}
          </button>
        ) : (
          title
        )}
        {fields.map(({ key, label, text }) => (
          <span key={key}>
            <span className="muted">{label}</span> <q>{clock.localiseTimes(text)}</q>
          </span>
        ))}
      </div>
      <button onClick={() => confirm('Discard this draft?') && dropDrafts(fields.map(({ key }) => key))}>
        Discard
      </button>
    </li>
  );
}

/** A draft's field may be hard to find again, or gone: a step gets another id when its time or its devices' names change. */
export function DraftList() {
  const drafts = useDrafts((state) => state.drafts);
  const groups = new Map<string, DraftGroup>();
  for (const [key, text = ''] of Object.entries(drafts).sort()) {
    const { owner, label } = parseDraftKey(key);
    const name = `${owner.type} ${owner.id}`;
    groups.set(name, { owner, fields: [...(groups.get(name)?.fields ?? []), { key, label, text }] });
  }
  if (!groups.size) return null;
  return (
    <section className="drafts" aria-label="Drafts">
      <h3>Typed, and not yet submitted</h3>
      <ul className="history">
        {[...groups].map(([name, group]) => (
          <DraftRow key={name} {...group} />
        ))}
      </ul>
    </section>
  );
}
