import { afb } from './afb';
import { csv } from './csv';
import type { Exporter } from './exporter';
import { html } from './html';
import { misp } from './misp';
import { navigator } from './navigator';
import { nis2 } from './nis2';
import { ocsf } from './ocsf';
import { report } from './report';
import { stix } from './stix';
import { svg } from './svg';
import { thehive } from './thehive';
import { ticket } from './ticket';

export const EXPORTERS: Exporter[] = [html, ticket, nis2, thehive, misp, ocsf, stix, afb, navigator, report, csv, svg];
