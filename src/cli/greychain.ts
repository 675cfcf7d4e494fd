#!/usr/bin/env node
import { isUnreadable } from '../model/blobs';
import { InputError } from '../model/errors';
import { VERSION } from '../model/version';

const USAGE = `Usage:
  greychain [--port N]           serve the page on 127.0.0.1 and print its URL
  greychain --follow FILE        also serve a growing log to that page; may be repeated
  greychain analyze FILE...      analyse alert files, archives or folders
  greychain train FILE...        train a detector on telemetry
  greychain detect MODEL FILE    label each record of FILE; further files are joined to it

Options of analyze:
  --inventory FILE               a device list or a scan report; may be repeated
  --matrix FILE                  a threat-device matrix of High, Medium and Low
  --indicators FILE              hostile addresses, ranges, domains, URLs and hashes: text, CSV, STIX or MISP; may be repeated
  --mapping FILE                 columns, sites and other answers, as the page saves them
  --memory FILE                  the site's memory: read if it exists, and written back with these alerts counted in
  --column ROLE=FIELD            which column holds what, such as signature=10, or name=Tag for --inventory; may be repeated
  --detect                       run each detector among the files on each table that it can score, and add its alerts
  --save FILE                    also write the case as a .greychain file; several case files are merged
  --rho N                        the matrix's resolution factor, above 0 and up to 1 (default 0.5)
  --reference overall|device     the matrix's reference vector (default overall)
  --format FORMAT                json (default), csv, html, ticket, nis2, thehive, misp, ocsf, stix, afb or navigator
  --chain ID                     export only this chain; may be repeated
  --redact                       pseudonyms for the site's names, addresses and accounts; no notes or alert text
  --redaction-key FILE           write there what each pseudonym stands for

Options of train:
  --detector KIND                automl (default), sequence, drl-gan or twin
  --label COLUMN                 the column with the labels (default: by its name)
  --normal LABEL                 the label of normal records (default: by its name)
  --binary                       learn only whether a record is an attack
  --budget SECONDS               how long it may take, reading included (default 120; 300 for networks)
  --seed N                       (default 1)
  --threshold SHARE|mean         the Shapley importance that a feature needs (default 0.002)
  --family NAME                  limits automl to a family, such as forest or svm; may be repeated
  --variant NAME                 sequence: cnn-gru, lstm or cnn; drl-gan: gan, oversampling or alone
  --rules FILE                   a twin's expected anomalies, a line each: “name: rule”

Options of train and detect:
  --use COLUMN=USE               time, date, source, target, payload, tag, value, number, category, control,
                                 setpoint or ignore; may be repeated
  --inventory FILE               joins tables that know a device by different names; may be repeated

Options of all three:
  --zone IANA                    the zone of times that name none (default UTC)
  --year YYYY                    the year of times that name none (default: from the file's date)
  --date-order dmy|mdy           how to read 03/04/2026
  --out FILE                     write there instead of to standard output
`;

async function main(args: string[]): Promise<void> {
  if (args.includes('--help') || args.includes('-h')) return void process.stdout.write(USAGE);
  if (args.includes('--version')) return console.log(VERSION);
  if (args[0] === 'analyze') return (await import('./analyze')).analyze(args.slice(1));
  if (args[0] === 'train') return (await import('./train')).train(args.slice(1));
  if (args[0] === 'detect') return (await import('./detect')).detect(args.slice(1));
  return (await import('./serve')).serve(args[0] === 'serve' ? args.slice(1) : args);
}

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

main(process.argv.slice(2)).catch((error: unknown) => {
  const { code, message } = error as NodeJS.ErrnoException;
  const isMisuse = typeof code === 'string' && code.startsWith('ERR_PARSE_ARGS');
  if (!(error instanceof InputError) && !isMisuse && !isUnreadable(error)) throw error;
  console.error(`greychain: ${message}${isMisuse ? `\n\n${USAGE}` : ''}`);
  process.exitCode = 1;
});
