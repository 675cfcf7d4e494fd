import { flatten, isFields, type Fields } from '../fields';

/** A scanner's XML report. */
interface ScanReport {
  id: string;
  root: RegExp;
  /** The tag of one host or finding. */
  element: string;
  /** Given the start of the report, turns an element into a row with an inventory's usual names. */
  readerFor(start: string): (element: unknown) => Fields;
}

/** The elements at a path of tags. The parser gives one bare and several as a list. */
const all = (node: unknown, ...path: string[]): Fields[] =>
  path.reduce((nodes, tag) => nodes.flatMap((parent) => parent[tag]).filter(isFields), [node].filter(isFields));

const cvesIn = (nodes: Fields[]): string[] =>
  nodes.flatMap((node) => [...flatten(node).values()].join(' ').match(/CVE-\d{4}-\d+/g) ?? []);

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
    readerFor: (start) => (host) => {
      const open = all(host, 'ports', 'port').filter((port) => all(port, 'state').at(0)?.state === 'open');
      const services = open.flatMap((port) => all(port, 'service'));
      // A loose guess at the system would grey real exploits, so only a close match counts.
      const match = all(host, 'os', 'osmatch').find(({ accuracy }) => Number(accuracy) >= 95);
      // Scripts also name the CVEs that they checked for in vain.
      const scripts = [...all(host, 'hostscript', 'script'), ...open.flatMap((port) => all(port, 'script'))];
      return {
        state: all(host, 'status').at(0)?.state,
        name: all(host, 'hostnames', 'hostname').map(({ name }) => name),
        ip: all(host, 'address').map(({ addr }) => addr),
        os: match?.name ?? services.find(({ ostype }) => ostype)?.ostype,
        type: services.map(({ devicetype }) => NMAP_TYPES.get(String(devicetype)) ?? devicetype).find(Boolean),
        allPortsTried: ALL_PORTS.test(start),
        ports: open.map(({ portid }) => portid),
        cves: cvesIn(scripts.filter(({ output }) => !String(output).includes('NOT VULNERABLE'))),
      };
    },
  },
  {
    id: 'nessus',
    root: /<NessusClientData/,
    element: 'ReportHost',
    readerFor: () => (host) => {
      const tags = new Map(all(host, 'HostProperties', 'tag').map((tag) => [tag.name, tag['#text']]));
      const items = all(host, 'ReportItem');
      return {
        name: [tags.get('host-fqdn'), tags.get('netbios-name'), all(host).at(0)?.name],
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
    readerFor: () => (result) => {
      const host = all(result, 'host').at(0);
      return {
        name: host?.hostname,
        ip: host?.['#text'] ?? all(result).at(0)?.host,
        ports: all(result).at(0)?.port,
        cves: [cvesIn(all(result, 'nvt', 'refs')), all(result, 'nvt').at(0)?.cve],
      };
    },
  },
];
