// What must hold of every JSON report.

/** The node of each record. Throws unless each of `count` records is in exactly one. */
export function mapRecordsToNodes({ nodes }, count) {
  const nodeByRecord = new Array(count).fill(null);
  for (const node of nodes) {
    const records = node.evidence.flatMap((item) => item.records);
    if ((node.state === 'recovered') !== (records.length === 0))
      throw new Error(`node ${node.id}: state and evidence disagree`);
    for (const record of records) {
      if (nodeByRecord[record - 1] !== null) throw new Error(`record ${record} does not exist, or is in two nodes`);
      nodeByRecord[record - 1] = node;
    }
  }
  if (nodeByRecord.includes(null)) throw new Error(`record ${nodeByRecord.indexOf(null) + 1} is in no node`);
  return nodeByRecord;
}

/** Throws unless each chain is one connected graph that runs forward in time, and shares no node with another. */
export function checkChains({ nodes, chains }) {
  const free = new Map(nodes.map((node) => [node.id, node]));
  if (free.size < nodes.length) throw new Error('two nodes have the same id');
  for (const [rank, chain] of chains.entries()) {
    if (rank && chain.score > chains[rank - 1].score) throw new Error(`chain ${chain.id} is out of order`);
    const members = new Map(chain.nodes.map((id) => [id, free.get(id)]));
    if (!chain.nodes.every((id) => free.delete(id)))
      throw new Error(`chain ${chain.id}: a node is unknown, or in two chains`);
    const neighbours = new Map(chain.nodes.map((id) => [id, []]));
    for (const { from, to } of chain.edges) {
      const first = members.get(from);
      const second = members.get(to);
      if (!first || !second || first.start > second.end)
        throw new Error(`chain ${chain.id}: edge ${from} to ${to} runs backwards or leaves it`);
      neighbours.get(from)?.push(to);
      neighbours.get(to)?.push(from);
    }
    const reached = new Set(chain.nodes.slice(0, 1));
    for (const id of reached) neighbours.get(id)?.forEach((next) => reached.add(next));
    if (reached.size !== members.size) throw new Error(`chain ${chain.id} is not connected`);
  }
}
