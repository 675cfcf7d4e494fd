import { flattenRecord, isFields, type RecordFields } from '../fields';

/** A scanner's XML report. */
interface ScanReport {
  id: string;
  root: RegExp;
  /** The tag of one host or finding. */
  element: string;
  /** Given the start of the report, turns an element into a row with an inventory's usual names. */
  createReader(start: string): (element: unknown) => RecordFields;
}

/** The elements at a path of tags. The parser gives one bare and several as a list. */
const selectElements = (node: unknown, ...path: string[]): RecordFields[] =>
  path.reduce((nodes, tag) => nodes.flatMap((parent) => parent[tag]).filter(isFields), [node].filter(isFields));

const findCves = (nodes: RecordFields[]): string[] =>
  nodes.flatMap((node) => [...flattenRecord(node).values()].join(' ').match(/CVE-\d{4}-\d+/g) ?? []);

/** Even nmap's usual thousand ports leave out Modbus and S7. */
const ALL_PORTS = /<scaninfo [^>]*protocol="tcp"[^>]*services="[01]-65535"/;
/** nmap's words for devices that would otherwise be taken for office machines. */
const NMAP_TYPES = new Map([
  ['terminal server', 'serial gateway'],
  ['print server', 'printer'],
]);

export const SCAN_REPORTS: ScanReport[] = [
  {
    // https://nmap.org/book/nmap-dtd.html
    id: 'nmap',
    root: /<nmaprun[\s>]/,
    element: 'host',
    createReader: (start) => (host) => {
      const open = selectElements(host, 'ports', 'port').filter(
        (port) => selectElements(port, 'state').at(0)?.state === 'open',
      );
      const services = open.flatMap((port) => selectElements(port, 'service'));
      // A loose guess at the system would grey real exploits, so only a close match counts.
      const match = selectElements(host, 'os', 'osmatch').find(({ accuracy }) => Number(accuracy) >= 95);
      // Scripts also name the CVEs that they checked for in vain.
      const scripts = [
        ...selectElements(host, 'hostscript', 'script'),
        ...open.flatMap((port) => selectElements(port, 'script')),
      ];
      return {
        state: selectElements(host, 'status').at(0)?.state,
        name: selectElements(host, 'hostnames', 'hostname').map(({ name }) => name),
        ip: selectElements(host, 'address').map(({ addr }) => addr),
        os: match?.name ?? services.find(({ ostype }) => ostype)?.ostype,
        type: services.map(({ devicetype }) => NMAP_TYPES.get(String(devicetype)) ?? devicetype).find(Boolean),
        allPortsTried: ALL_PORTS.test(start),
        ports: open.map(({ portid }) => portid),
        cves: findCves(scripts.filter(({ output }) => !String(output).includes('NOT VULNERABLE'))),
      };
    },
  },
  {
    id: 'nessus',
    root: /<NessusClientData/,
    element: 'ReportHost',
    createReader: () => (host) => {
      const tags = new Map(selectElements(host, 'HostProperties', 'tag').map((tag) => [tag.name, tag['#text']]));
      const items = selectElements(host, 'ReportItem');
      return {
        name: [tags.get('host-fqdn'), tags.get('netbios-name'), selectElements(host).at(0)?.name],
        ip: [tags.get('host-ip'), tags.get('mac-address')],
        os: tags.get('operating-system'),
        ports: items.map(({ port }) => port),
        cves: items.map(({ cve }) => cve),
      };
    },
  },
  {
    id: 'openvas',
    root: /<(?:report|get_reports_response)[\s>]/,
    element: 'result',
    createReader: () => (result) => {
      const host = selectElements(result, 'host').at(0);
      return {
        name: host?.hostname,
        ip: host?.['#text'] ?? selectElements(result).at(0)?.host,
        ports: selectElements(result).at(0)?.port,
        cves: [findCves(selectElements(result, 'nvt', 'refs')), selectElements(result, 'nvt').at(0)?.cve],
      };
    },
  },
];
