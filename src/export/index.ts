import { afbExporter } from './afb';
import { csvExporter } from './csv';
import type { Exporter } from './exporter';
import { htmlExporter } from './html';
import { mispExporter } from './misp';
import { navigatorExporter } from './navigator';
import { nis2Exporter } from './nis2';
import { ocsfExporter } from './ocsf';
import { jsonReportExporter } from './json-report';
import { stixExporter } from './stix';
import { svgExporter } from './svg';
import { theHiveExporter } from './thehive';
import { ticketExporter } from './ticket';

export const EXPORTERS: Exporter[] = [
  htmlExporter,
  ticketExporter,
  nis2Exporter,
  theHiveExporter,
  mispExporter,
  ocsfExporter,
  stixExporter,
  afbExporter,
  navigatorExporter,
  jsonReportExporter,
  csvExporter,
  svgExporter,
];
